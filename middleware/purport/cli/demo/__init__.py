"""`purport demo`."""
