"""Finding the text in each integration's request and splicing a clause back, beside opensearch-py's mere parsing."""

import json
import statistics
from functools import partial

from common import SCOREBOARD, side_by_side
from opensearchpy import Q

from purport.catalogue.roles import detect_roles
from purport.catalogue.schema import flatten
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.scope import Edit
from purport.request.find import Found, find_text
from purport.request.splice import splice
from purport.resources import load_lexicon

ROUNDS = 500
EDIT = Edit(
    scoring=lambda reword: reword("oak desk"),
    matching=lambda reword: reword("oak desk"),
    words="oak desk",
    filters=({"range": {"price": {"lt": 200}}},),
)


def find_and_splice(profile: Profile, body: Json) -> Json:
    found = find_text(body, profile)
    assert isinstance(found, Found), found
    return splice(body, found, EDIT)


def main() -> None:
    print(f"{'median µs':16}{'find':>8}{'and splice':>12}{'Q':>8}")
    for path in sorted((SCOREBOARD.parent / "sites").glob("*.json")):
        site = json.loads(path.read_text(encoding="utf-8"))
        schema = flatten(site["mapping"]["mappings"])
        roles = detect_roles(schema, list(site["docs"].values()), Overrides(price_scale=1), load_lexicon())
        profile = Profile(schema=schema, roles=roles)
        body = site["body"][1] if isinstance(site["body"], list) else site["body"]
        rivals = {
            "find": partial(find_text, profile=profile),
            "splice": partial(find_and_splice, profile),
            "Q": lambda body: Q(body["query"]).to_dict(),
        }
        find, both, parsed = (1000 * statistics.median(ms) for ms in side_by_side(rivals, [body] * ROUNDS).values())
        print(f"{path.stem:16}{find:8.0f}{both:12.0f}{parsed:8.0f}")


if __name__ == "__main__":
    main()
