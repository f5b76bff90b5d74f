"""Says what became of every punch, from the recorded history alone."""
