"""`purport doctor`."""
