"""A search's way through the proxy, which `searches.py` leads."""
