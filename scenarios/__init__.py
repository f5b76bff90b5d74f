"""The scenario language, its loader and the bundled suite."""
