"""What each kind of terminal sends, and how its firmwares differ. Nothing here reads or writes a socket."""
