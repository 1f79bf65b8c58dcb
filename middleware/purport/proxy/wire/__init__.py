"""HTTP between callers and the cluster, with no notion of a search."""
