"""Recognisers propose readings of a text; one resolver chooses."""
