"""The probe: it checks a terminal from the wire alone, and measures the switches of its twin."""
