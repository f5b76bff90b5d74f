"""Each polled kind of terminal behind one interface."""
