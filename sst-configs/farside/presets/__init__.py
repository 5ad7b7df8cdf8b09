"""Each module is one named machine. Its `SETTINGS` are the keys that differ from the defaults."""
