"""Each protocol's formats and firmware switches, free of I/O."""
