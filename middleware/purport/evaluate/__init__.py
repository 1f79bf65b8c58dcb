"""Measures searches without and with purport, on a site's own judgments or clicks."""
