"""Who may do what, and what of purport's own stays hidden."""
