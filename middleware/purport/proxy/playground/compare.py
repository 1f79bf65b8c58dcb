"""The site's own results beside purport's."""

import time

from opensearchpy import ConnectionError as Unreachable
from opensearchpy import TransportError

from purport.model.example import Example
from purport.model.json import Json
from purport.proxy.playground.errors import cause_of
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.trial import Asked, Trial, try_out
from purport.render.stock import in_stock


def compare(shop: Shop, asked: Asked) -> Json:
    trial = try_out(shop, asked)
    outcome, plan = trial.outcome, trial.rendering and trial.rendering.plan
    return {
        "request": trial.request,
        "rewritten": outcome.body,
        "cause": outcome.cause,
        "interpretation": outcome.interpretation,
        "rules": [firing.describe(plan.text.raw) for firing in plan.fired.rules] if plan else [],
        "stages_ms": {stage: round(1000 * seconds, 3) for stage, seconds in outcome.stages.items()},
        "examples": _examples(shop, trial, asked.options.like),
        "before": results(shop, trial, trial.request, asked.size),
        "after": results(shop, trial, trial.sent, asked.size),
    }


def _examples(shop: Shop, trial: Trial, like: Example | None) -> list[Json]:
    """A shared link names them only by their ids."""
    return [trial.card(hit, shop.profile) for hit in shop.products(like.named)] if like else []


def results(shop: Shop, trial: Trial, body: Json, size: int) -> Json:
    """A query that the cluster refuses is a finding, so it spoils only its own side."""
    began = time.perf_counter()
    try:
        hits = shop.first_page(body, size)["hits"]
    except TransportError as error:
        if isinstance(error, Unreachable) or error.status_code not in (400, 500):
            raise
        return {"error": cause_of(error), "total": 0, "hits": []}
    took = round(1000 * (time.perf_counter() - began), 1)
    total = hits.get("total") or {"value": len(hits["hits"]), "relation": "gte"}
    cards = _marked(shop, trial, hits["hits"])
    return {"total": total["value"], "or_more": total["relation"] == "gte", "ms": took, "hits": cards}


def _marked(shop: Shop, trial: Trial, hits: list[Json]) -> list[Json]:
    target, demands = trial.rendering and trial.rendering.target, trial.demands()
    available = (target and in_stock(target)) or {"match_all": {}}
    stocked, *met = shop.scores([hit["_id"] for hit in hits], [available, *(demand.clause for demand in demands)])
    return [
        trial.card(hit, shop.profile)
        | {
            "sold_out": stocked is not None and hit["_id"] not in stocked,
            "breaks": [
                {"label": demand.breach, "binds": demand.binds}
                for demand, ids in zip(demands, met, strict=True)
                if ids is not None and hit["_id"] not in ids
            ],
        }
        for hit in hits
    ]
