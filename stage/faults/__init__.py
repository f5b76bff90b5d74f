"""Faults that know the protocol and can count. They sit in a link only while one is armed."""
