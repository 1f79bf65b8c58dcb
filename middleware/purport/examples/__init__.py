"""Search by example, and the map of a search's results."""
