"""Put purport's clauses into a site's request, leaving all that the site asked for."""

from dataclasses import dataclass

from purport.model.json import Json
from purport.model.scope import Edit
from purport.request.dsl import listed, mapping, without
from purport.request.find import Found
from purport.request.node import Node
from purport.request.places import Use, put
from purport.request.reword import Rewording, as_typed
from purport.request.variants import joined, nested_filters


def splice(body: Json, found: Found, edit: Edit) -> Json:
    """A new body. It shares the parts that did not change with `body`, which is never edited."""
    editor = _Editor(found, edit, nested_filters(edit.filters))
    result = {**body, "query": _limited(editor.edited(found.query), edit)}
    for place, node in found.elsewhere:
        query = _marking(node, found, edit) if place.use is Use.HIGHLIGHT else editor.edited(node)
        is_unbound = place.use is Use.GLOBAL_FACET and place.context.nested_path is None
        result = put(result, place.path, _limited(query, edit) if is_unbound else query)
    if "knn" in body and (edit.filters or edit.exclusions):
        result["knn"] = [_limited_knn(mapping(knn), edit) for knn in listed(body["knn"])]
    highlight = result.get("highlight")
    if edit.highlight and isinstance(highlight, dict) and "highlight_query" not in highlight:
        # Purport's clauses also match on fields and by patterns that would mark nothing, or the wrong words.
        each_word = {"multi_match": {"query": edit.highlight, "fields": [field.name for field in found.scope.fields]}}
        marks = {"bool": {"should": [_marking(found.query, found, edit), each_word]}}
        result["highlight"] = {**highlight, "highlight_query": marks}
    return _sorted(result, edit) if edit.sort and found.scope.by_relevance else result


@dataclass(frozen=True, slots=True)
class _Editor:
    found: Found
    edit: Edit
    variant_limits: list[Json]

    def edited(self, node: Node) -> Json:
        raw: Json = node.raw
        if node.is_region:
            return self._region(node)
        if not node.children or not (node.has_copy or self.variant_limits):
            return raw
        clauses = [(child, self.edited(child)) for child in node.children]
        query = raw if all(clause is child.raw for child, clause in clauses) else node.holding(clauses)
        if node.ruled_out and query is not raw:
            return {"bool": {**query["bool"], "must_not": _sparing_denials(node, self.edit)}}
        if node.kind == "nested" and self.variant_limits:
            nested = joined(query["nested"], self.variant_limits)
            return query if nested is query["nested"] else {"nested": nested}
        return query

    def _region(self, node: Node) -> Json:
        def reword(words: str) -> Json:
            return Rewording(self.found.words, words).region(node)

        edit = self.edit
        replacement = edit.scoring if node.context.scores else edit.matching or edit.scoring
        if replacement and node.is_open:
            return replacement(reword)
        return as_typed(node) if edit.words is None else reword(edit.words)


def _sparing_denials(node: Node, edit: Edit) -> list[Json]:
    """`-nuts` asks for a product that is "nut free", although that has the word."""
    return [
        {"bool": {"filter": clause, "must_not": denial}} if edit.denials and (denial := edit.denials(words)) else clause
        for words, clause in zip(node.ruled_out, node.body["must_not"], strict=True)
    ]


def _limited(query: Json, edit: Edit) -> Json:
    """Limits wrap the query: inside the site's bool, a filter could make its `should` clauses optional."""
    limits = {slot: list(rules) for slot, rules in (("filter", edit.filters), ("must_not", edit.exclusions)) if rules}
    return {"bool": {"must": [query], **limits}} if limits else query


def _limited_knn(knn: Json, edit: Edit) -> Json:
    """Elasticsearch adds the hits of a top-level knn to those of the query, whatever the query's filters say."""
    return {**knn, "filter": [*listed(knn.get("filter")), _limited({"match_all": {}}, edit)]}


def _marking(node: Node, found: Found, edit: Edit) -> Json:
    """The site's own query for the words as typed, which keeps its phrases and prefixes, and for all that can match."""
    wordings = dict.fromkeys([edit.words, edit.highlight or edit.words])
    queries = [_Editor(found, Edit(words=words), []).edited(node) for words in wordings]
    return queries[0] if len(queries) == 1 else {"bool": {"should": queries}}


def _sorted(body: Json, edit: Edit) -> Json:
    sort = [*edit.sort, *(listed(body.get("sort")) or ["_score"])]
    # A shorter cursor came from a page in the site's own order.
    if body.get("size") in (0, "0") or 0 < len(listed(body.get("search_after"))) < len(sort):
        return body
    # A rescore only reorders, and the cluster refuses one beside a sort.
    return {"track_scores": True, **without(body, "rescore"), "sort": sort}
