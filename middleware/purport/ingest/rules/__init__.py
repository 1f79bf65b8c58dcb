"""Rule files: purport's own, Solr synonyms, and Querqy's."""
