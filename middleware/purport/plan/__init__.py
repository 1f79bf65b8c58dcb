"""From readings to what must, must not and should match."""
