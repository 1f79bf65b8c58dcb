"""The map of a search, with a card for each point."""

from functools import partial

from purport.examples.map import USUAL_POINTS, draw_map
from purport.model.json import Json
from purport.proxy.playground.cards import card
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.trial import Asked, site_request


def atlas(shop: Shop, asked: Asked) -> Json:
    request, options = site_request(shop, asked)
    decide = partial(shop.rewriter.decide, probe=shop.search, options=options)
    body = {**request, "size": USUAL_POINTS, "_source": True}
    drawn = draw_map(body, shop.profile, options, None, decide, shop.search)
    points = [
        card({"_id": point["id"], "_source": point["source"]}, shop.profile.roles)
        | {key: point[key] for key in ("x", "y", "group")}
        for point in drawn["points"]
    ]
    return drawn | {"points": points}
