class WireError(ValueError):
    """The peer sent something that its protocol does not allow. Every decoder raises this and nothing else."""
