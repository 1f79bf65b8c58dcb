"""A search with `ext.purport.like`, as one query that the cluster scores."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from purport.catalogue.product import values_at
from purport.examples.likeness import NEAREST, Given, Vector, Vectors, Words, measure, measure_for
from purport.examples.pointing import asks_for_cheaper
from purport.examples.visibility import usable
from purport.examples.words import Worded
from purport.model.errors import PurportError
from purport.model.example import MOST_TOP, TEXT, Example
from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.outcome import Outcome, Probe
from purport.model.roles import Role
from purport.render.clauses import best_of, times, worth
from purport.render.limits import limit_filter, order_sort
from purport.render.stock import in_stock
from purport.render.target import Target
from purport.request.dsl import without
from purport.request.restrictions import repeatable

Look = Callable[[bytes], Any]  # a picture's file to a NumPy vector of unit length, or PurportError
WORDS_WORTH = 1.0  # a good match of the words, where the nearest product gains 1 on the last of the nearest
_NO_PRICE = 2**31 - 1  # the least sort key that the cluster gives a product without one
EVERYTHING: Json = {"match_all": {}}


def by_example(example: Example, worded: Worded, target: Target, probe: Probe | None, look: Look | None) -> Outcome:
    if probe is None:
        raise PurportError("A search by example has to ask the cluster. Use LiveRewriter, or pass a `probe`.")
    return _Search(example, worded, replace(target, scope=worded.scope), probe, look).outcome()


@dataclass(frozen=True, slots=True)
class _Search:
    example: Example
    worded: Worded
    target: Target
    probe: Probe
    look: Look | None

    def outcome(self) -> Outcome:
        by = measure_for(self.example, self.target.profile)
        likeness = measure(self.target.profile, by)
        products = self._named_products(likeness)
        if isinstance(likeness, Vectors) and by == TEXT and not all(map(likeness.knows, products.values())):
            # A product that was written straight to the cluster has no vector yet.
            likeness = Words(self.target.profile)
            products = self._named_products(likeness)
        ceiling = self._ceiling(products)
        body = self._narrowed(products, ceiling)
        given = self._given(products, likeness, by)
        if self.worded.has_words or not (given.liked or given.vectors) or self.example.top:
            body = self._reordered(body, given, likeness)
        else:
            body = body | {"query": self._nearest(body["query"], given, likeness)}
        told = self.worded.outcome.interpretation | {"like": {"by": by, "cheaper_than": ceiling and ceiling.high}}
        return replace(self.worded.outcome, body=body, cause=None, fallback=None, interpretation=told)

    def _named_products(self, likeness: Vectors | Words) -> dict[str, Json]:
        """A product that is hidden and one that does not exist get the same answer."""
        if not (ids := self.example.named):
            return {}
        visible = usable(self.target, self.example.substitutes)
        query = {"bool": {"filter": [{"ids": {"values": ids}}, visible]}}
        fetching = likeness.fetching(self.target.profile.roles.of(Role.VARIANT_GROUP))
        if asks_for_cheaper(self.worded.outcome.text or ""):
            fetching["sort"] = order_sort(Order("price", descending=False), self.target)
        # Each index behind an alias may have a product with the same id.
        products = {hit["_id"]: hit for hit in reversed(self._hits(query, 10 * len(ids), fetching))}
        if missing := [id[:100] for id in ids if id not in products]:
            raise PurportError(
                f"This search can see no product with the id {', '.join(map(repr, missing))}. "
                "An example has to pass the search's own filters."
            )
        return products

    def _ceiling(self, products: dict[str, Json]) -> Limit | None:
        """For `cheaper`. The cluster's sort key is the price that this shopper pays, wherever the product keeps it."""
        keys = [key for id in self.example.ids for key in products[str(id)].get("sort", ())]
        if not (prices := [key for key in keys if isinstance(key, int | float) and 0 < key < _NO_PRICE]):
            return None
        scale = (self.target.scope.price or self.target.profile.roles.prices[0]).scale
        return Limit("price", "cheaper", high=min(prices) / scale, high_included=False)

    def _narrowed(self, products: dict[str, Json], ceiling: Limit | None) -> Json:
        body, target = self.worded.body, self.target
        needed = [self.example.substitutes and in_stock(target), ceiling and limit_filter(ceiling, target)]
        known = [{"ids": {"values": list(products)}}, *self._other_variants(products)] if products else []
        return body | {"query": {"bool": {"must": body["query"], "filter": list(filter(None, needed)), "must_not": known}}}

    def _other_variants(self, products: dict[str, Json]) -> list[Json]:
        """The same product in another size is no news, though it is a good substitute."""
        sources = () if self.example.substitutes else self.target.profile.roles.of(Role.VARIANT_GROUP)[:1]
        fields = [field for source in sources for field in self.target.indexed(source)]
        field = next((field for field in fields if not field.splits_words and not field.nested_path), None)
        if field is None:
            return []
        groups = [group for hit in products.values() for group in values_at(hit.get("_source"), field.source)]
        return [{"terms": {field.name: list(filter(None, groups))}}]

    def _given(self, products: dict[str, Json], likeness: Vectors | Words, by: str) -> Given:
        example = self.example

        def known(ids: Sequence[str | int]) -> list[Json]:
            return [hit for id in ids if likeness.knows(hit := products[str(id)])]

        liked, vectors = known(example.analogy or example.ids), self._own_vectors()
        if len(liked) < 3 if example.analogy else example.ids and not (liked or vectors):
            lacking = ", ".join(repr(id) for id, hit in products.items() if not likeness.knows(hit))
            raise PurportError(f"There is nothing to compare by {by!r} in the product {lacking}. Try another `by`.")
        if example.analogy:
            return Given(liked[2:], known(example.unlike), (liked[0], liked[1]))
        return Given(liked, known(example.unlike), None, vectors)

    def _own_vectors(self) -> list[Vector]:
        if not self.example.picture:
            return [np.array(self.example.vector)] if self.example.vector else []
        if self.look is None:
            raise PurportError("This rewriter cannot read pictures. Use LiveRewriter, or give it a `look`.")
        return [np.asarray(self.look(self.example.picture), dtype=float)]

    def _nearest(self, query: Json, given: Given, likeness: Vectors | Words) -> Json:
        """Only the nearest match, so that a sort by price and the facets are of similar products."""
        among = repeatable(query)
        near = likeness.clause(given, among)
        if not likeness.is_bounded and (scores := self._scores(near, among)):
            near = {"function_score": {"query": near, "min_score": scores[-1] * 0.9999}}
        return {"bool": {"must": near, "filter": query}}

    def _reordered(self, body: Json, given: Given, likeness: Vectors | Words) -> Json:
        """The same hits. Two probes find the scales of the words and of likeness, so that the two can be added."""
        query = body["query"]
        if "min_score" in body:  # it was chosen for the scores of the words
            query = {"function_score": {"query": query, "min_score": body["min_score"]}}
        among = repeatable(query)
        top = self.example.top or (0 if given.liked or given.vectors else MOST_TOP)
        best = self._hits(among, MOST_TOP, likeness.fetching(()) if top else {"_source": False})
        given = given._replace(liked=[*given.liked, *filter(likeness.knows, best[:top])])
        if not best or not (given.liked or given.vectors):
            return body
        near = likeness.clause(given, among)
        scores = self._scores(near, among)
        if not scores or scores[0] == scores[-1] == 0:
            return body
        # The median, so that a pinned product neither sets the scale nor loses its place.
        usual = statistics.median(hit["_score"] for hit in best) or 1
        floor = scores[-1] if scores[-1] < scores[0] else 0
        lift = times(usual / WORDS_WORTH / (scores[0] - floor), best_of([near, worth(floor, EVERYTHING)]))
        return without(body, "min_score") | {"query": {"bool": {"must": query, "should": lift}}}

    def _scores(self, near: Json, among: Json) -> list[float]:
        hits = self._hits({"bool": {"must": near, "filter": among}}, NEAREST, {"stored_fields": "_none_"})
        return [hit["_score"] for hit in hits]

    def _hits(self, query: Json, size: int, fetching: Json) -> list[Json]:
        """It leaves out `post_filter`, so that ticking a facet changes neither the examples nor the order."""
        body = self.worded.body
        fields: Json = {key: body[key] for key in ("runtime_mappings", "derived") if key in body}
        reply = self.probe({"query": query, "size": size, "track_total_hits": False, **fetching, **fields})
        hits: list[Json] = reply["hits"]["hits"]
        return hits
