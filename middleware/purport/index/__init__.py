"""Attached and managed indexes."""
