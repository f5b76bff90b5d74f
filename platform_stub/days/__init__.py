"""The rules that sort one person's punches into working days. Free of I/O."""
