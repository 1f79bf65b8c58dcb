"""purport reads the structure in shop searches and rewrites a site's own request around it."""
