"""Catalogue files to products."""
