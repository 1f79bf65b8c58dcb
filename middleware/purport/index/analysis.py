"""What a field's analyzer does to words, found by asking the cluster."""

from dataclasses import replace

from opensearchpy import AuthorizationException, OpenSearch, RequestError

from purport.model.schema import TEXT_TYPES, Field, Schema

_SAMPLE = "waterproof jackets with no hoods"


def with_traits(client: OpenSearch, index: str, schema: Schema) -> Schema:
    """One request for each analyzer, however many fields share it."""
    tokens: dict[tuple[str | None, bool], list[tuple[str, int]] | None] = {}
    described = dict(schema)
    for field in schema.values():
        if field.type in TEXT_TYPES and field.searchable:
            key = field.analyzer, field.makes_grams and field.name.endswith("_index_prefix")
            if key not in tokens:
                tokens[key] = _analyse(client, index, field)
            described[field.name] = _described(field, tokens[key])
    return described


def _analyse(client: OpenSearch, index: str, field: Field) -> list[tuple[str, int]] | None:
    try:
        reply = client.indices.analyze(index=index, body={"field": field.name, "text": _SAMPLE})
    except (AuthorizationException, RequestError):
        return None
    return [(token["token"].lower(), token["start_offset"]) for token in reply["tokens"]]


def _described(field: Field, tokens: list[tuple[str, int]] | None) -> Field:
    if tokens is None:
        # The safe guess: an exclusion then relies on no word that the analyzer may have dropped.
        return replace(field, keeps_stop_words=False)
    words = {word for word, _ in tokens}
    matches_parts = any(word != "waterproof" and word in "waterproof" for word in words)
    has_shingles = any("waterproof" in word and "jacket" in word for word in words) and len(words) > 1
    return replace(
        field,
        splits_words=any(start > 0 for _, start in tokens),
        makes_grams=field.makes_grams or matches_parts or has_shingles,
        matches_parts=matches_parts,
        stems="jacket" in words and not matches_parts,
        keeps_stop_words={"no", "with"} <= words,
    )
