"""Word lists, as read from `analyzers/lexicons/<language>/<topic>.toml`."""

from purport.model.json import Json

Lexicon = dict[str, dict[str, Json]]  # topic, then language
