"""A search with `ext.purport.like`, as one query that the cluster scores."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from purport.catalogue.product import values_at
from purport.examples.likeness import NEAREST, Given, Vector, Vectors, Words, measure, measure_for
from purport.examples.pointing import asks_for_cheaper, without_pointing
from purport.examples.visibility import CHOICES, hiding, usable
from purport.examples.words import Worded
from purport.model.errors import PurportError
from purport.model.example import MOST_TOP, TEXT, Example
from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.outcome import Outcome, Probe
from purport.model.roles import Role
from purport.model.stopwatch import Stopwatch
from purport.render.clauses import all_of, best_of, worth
from purport.render.limits import limit_filter, order_sort
from purport.render.places import Place
from purport.render.stock import in_stock
from purport.render.target import Target, within
from purport.request.dsl import without
from purport.request.restrictions import repeatable

Look = Callable[[bytes], Any]  # a picture's file to a NumPy vector of unit length, or PurportError
NO_HITS: Json = {"query": {"match_none": {}}}
_SCORES_ONLY: Json = {"stored_fields": "_none_"}
_MOST_VALUES = 5
_NO_PRICE = 2**31 - 1  # the least sort key that the cluster gives a product without one


def by_example(example: Example, worded: Worded, target: Target, probe: Probe | None, look: Look | None) -> Outcome:
    if probe is None:
        raise PurportError("A search by example has to ask the cluster. Use LiveRewriter, or pass a `probe`.")
    watch = Stopwatch()
    outcome = _Search(example, worded, replace(target, scope=worded.scope), probe, look).outcome()
    watch.lap("example")
    return replace(outcome, stages=outcome.stages | watch.stages)


@dataclass(frozen=True, slots=True)
class _Search:
    example: Example
    worded: Worded
    target: Target
    probe: Probe
    look: Look | None

    def outcome(self) -> Outcome:
        bare = self.worded.without_words
        if bare and not self._is_feedback and not self._hits(repeatable(self.worded.body["query"]), 1, _SCORES_ONLY):
            return replace(self, worded=bare).outcome()  # the example says more than words that no product has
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
        if self.worded.has_words or self._is_feedback:
            body = self._beside_words(body, given, likeness)
        else:
            near = self._nearest(likeness, given, repeatable(body["query"]))
            body = body | {"query": {"bool": {"must": near, "filter": body["query"]}}}
        if self.example.substitutes:
            body = body | {"query": self._own_kind_first(body["query"], products)}
        told = self.worded.outcome.interpretation | {"like": {"by": by, "cheaper_than": ceiling and ceiling.high}}
        return replace(self.worded.outcome, body=body, cause=None, fallback=None, interpretation=told)

    @property
    def _is_feedback(self) -> bool:
        """The examples only re-order the hits of an ordinary search, which does not ask for things `like this`."""
        example, text = self.example, self.worded.outcome.text or ""
        if example.picture or example.vector or example.analogy or example.substitutes:
            return False
        return bool(example.top) or not example.ids or (self.worded.has_words and without_pointing(text) == text)

    def _named_products(self, likeness: Vectors | Words) -> dict[str, Json]:
        """A product that is hidden and one that does not exist get the same answer."""
        if not (ids := self.example.named):
            return {}
        visible = usable(self.target, self.worded.body.get("post_filter"), self.example.substitutes)
        query = {"bool": {"filter": [{"ids": {"values": ids}}, visible]}}
        roles = self.target.profile.roles
        fetching = likeness.fetching([*roles.of(Role.VARIANT_GROUP), *roles.of(Role.CATEGORY)])
        if asks_for_cheaper(self.worded.outcome.text or ""):
            fetching["sort"] = order_sort(Order("price", descending=False), self.target)
        # Each index behind an alias may have a product with the same id.
        products = {hit["_id"]: hit for hit in reversed(self._hits(query, 10 * len(ids), fetching))}
        if missing := [id[:100] for id in ids if id not in products]:
            raise PurportError(
                f"This search can see no product with the id {', '.join(map(repr, missing))}. "
                f"An example has to pass the search's own filters, but for those in a bool named {CHOICES!r}."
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
        if self._is_feedback:
            products = {str(id): products[str(id)] for id in self.example.unlike}
        # The same product in another size is no news, though it is a good substitute.
        variants = [] if self.example.substitutes else self._sharing(Role.VARIANT_GROUP, products.values())
        known = [{"ids": {"values": list(products)}}, *variants]
        return body | {
            "query": {"bool": {"must": body["query"], "filter": list(filter(None, needed)), "must_not": known}}
        }

    def _own_kind_first(self, query: Json, products: dict[str, Json]) -> Json:
        """A lens is much like its camera, and no substitute for it."""
        kinds = self._sharing(Role.CATEGORY, [products[str(id)] for id in self.example.ids])
        if not kinds:
            return query
        return {"boosting": {"positive": query, "negative": {"bool": {"must_not": kinds}}, "negative_boost": 0.25}}

    def _sharing(self, role: Role, products: Iterable[Json]) -> list[Json]:
        """For each product that has values in this role, the products that have them all."""
        fields = [field for source in self.target.profile.roles.of(role)[:1] for field in self.target.indexed(source)]
        if not fields:
            return []
        field = min(fields, key=lambda field: field.splits_words)
        values = (list(filter(None, values_at(hit.get("_source"), field.source))) for hit in products)
        return [
            all_of(within(field, Place(field, None, 1).phrase(str(value))) for value in some[:_MOST_VALUES])
            for some in values
            if some
        ]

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
        self.probe(NO_HITS)  # no picture is decoded for a caller whom the cluster refuses, or who has run out of time
        return [np.asarray(self.look(self.example.picture), dtype=float)]

    def _nearest(self, likeness: Vectors | Words, given: Given, among: Json) -> Json:
        """Only the nearest match, so that a sort by price and the facets are of similar products."""
        near = likeness.clause(given, among)
        if not likeness.is_bounded and (scores := self._scores(near, among)):
            return {"function_score": {"query": near, "min_score": scores[-1] * 0.9999}}
        return near

    def _beside_words(self, body: Json, given: Given, likeness: Vectors | Words) -> Json:
        """Probes find the scales of the words and of likeness, so that the two count the same."""
        query = body["query"]
        if "min_score" in body:  # it was chosen for the scores of the words
            query = {"function_score": {"query": query, "min_score": body["min_score"]}}
        among = repeatable(query)
        top = self.example.top or (0 if given.liked or given.vectors else MOST_TOP)
        shown = {"bool": {"must": among, "filter": hiding(self.target, body.get("post_filter"))}}
        best = self._hits(shown, MOST_TOP, likeness.fetching(()) if top else _SCORES_ONLY)
        given = given._replace(liked=[*given.liked, *filter(likeness.knows, best[:top])])
        if not best or not (given.liked or given.vectors):
            return body
        near = self._nearest(likeness, given, among)
        if not (scores := self._scores(near, among)):
            return body
        # The median, so that a pinned product neither sets the scale nor loses its place.
        usual = statistics.median(hit["_score"] for hit in best) or 1
        floor = scores[-1] if scores[-1] < scores[0] else 0
        if self._is_feedback:
            near = best_of([near, worth(floor, {"match_all": {}})])
        # A boost would reach the `min_score` inside, and move its cut.
        lift = {"function_score": {"query": near, "weight": usual / (scores[0] - floor or 1)}}
        both = {"must": query, "should": lift} if self._is_feedback else {"must": [query, lift]}
        return without(body, "min_score") | {"query": {"bool": both}}

    def _scores(self, near: Json, among: Json) -> list[float]:
        hits = self._hits({"bool": {"must": near, "filter": among}}, NEAREST, _SCORES_ONLY)
        return [hit["_score"] for hit in hits]

    def _hits(self, query: Json, size: int, fetching: Json) -> list[Json]:
        body = self.worded.body
        fields: Json = {key: body[key] for key in ("runtime_mappings", "derived") if key in body}
        reply = self.probe({"query": query, "size": size, "track_total_hits": False, **fetching, **fields})
        hits: list[Json] = reply["hits"]["hits"]
        return hits
