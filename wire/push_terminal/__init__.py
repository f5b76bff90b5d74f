"""The "log server" protocol: XML documents over raw TCP, each ended by a NUL."""
