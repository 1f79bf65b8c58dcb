"""From a plan to query DSL."""
