"""Finding the typed text in a site's request, and splicing a new clause back."""
