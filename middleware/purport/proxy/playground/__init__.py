"""The playground: its page, and the JSON API behind it."""
