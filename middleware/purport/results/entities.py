"""The people, organisations, brands and places that stand near the query's words in the top results.

A Gaussian kernel weighs each word by its distance from the name (Petkova and Croft, 2007).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from purport.catalogue.product import plain_text
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import PEOPLE, Role
from purport.results.answer import Read
from purport.results.names import Kind, ProperNames, is_a_shop
from purport.results.passages import Passage
from purport.results.topic import Topic
from purport.understand.tokens import phrase

MOST_ENTITIES = 10
WIDTH = 80  # the kernel's, in characters: about fifteen words
ACROSS_FIELDS = 0.4  # what a word counts for that stands in the title, or beside a name in a field of its own
LEAST_SHARE = 0.05  # of the best score
LONGEST_LABEL = 80
_FIELD_KINDS = {Role.BRAND: Kind.BRAND, **dict.fromkeys(PEOPLE, Kind.PERSON)}


class _Sighting(NamedTuple):
    label: str
    kind: Kind | None
    nearness: float


def entity_fields(profile: Profile) -> dict[str, Kind]:
    return {field: kind for role, kind in _FIELD_KINDS.items() for field in profile.roles.of(role)}


def related_entities(results: list[Read], topic: Topic, names: ProperNames, profile: Profile) -> list[Json]:
    seen: defaultdict[str, list[tuple[int, _Sighting]]] = defaultdict(list)
    for rank, read in enumerate(results):
        for sighting in (*_in_fields(read, topic, profile), *_in_text(read, topic, names, profile)):
            key = _key(sighting.label)
            if sighting.nearness and not all(map(topic.has, key.split())):
                seen[key].append((rank, sighting))
    _join_short_names(seen)
    ranked = sorted(filter(None, map(_entity, seen.values())), key=lambda entity: -entity["score"])[:MOST_ENTITIES]
    shares = [entity | {"score": round(entity["score"] / ranked[0]["score"], 3)} for entity in ranked]
    return [entity for entity in shares if entity["score"] >= LEAST_SHARE]


def _key(label: str) -> str:
    """`ann.lee@example.com` is Ann Lee, and `info@example.com` is itself."""
    local = phrase(label.partition("@")[0])
    return local if " " in local else phrase(label)


def _in_fields(read: Read, topic: Topic, profile: Profile) -> Iterator[_Sighting]:
    nearness = ACROSS_FIELDS * topic.share(read.terms()) ** 2
    for field, kind in entity_fields(profile).items():
        for value in read.document.values(field):
            if isinstance(value, str) and len(value) <= LONGEST_LABEL:
                # `Ann Lee <ann@example.com>` is Ann Lee.
                yield _Sighting(plain_text(value.partition(" <")[0]).strip(), kind, nearness)


def _in_text(read: Read, topic: Topic, names: ProperNames, profile: Profile) -> Iterator[_Sighting]:
    in_title, own = read.terms(only_title=True), entity_fields(profile)
    for passage in (one for one in read.passages if one.field not in own):
        for first, last, kind in names.find(passage, profile):
            # A sentence's first word has a capital whatever it is, and so has a product's feature.
            if (kind or (last > 1 and not is_a_shop(profile))) and len(
                label := passage.text.typed(first, last)
            ) <= LONGEST_LABEL:
                kernel = dict.fromkeys(in_title, ACROSS_FIELDS)
                for other in (one for one in read.passages if one.field == passage.field):
                    for term, places in other.places.items():
                        gap = min(abs(_position(other, at) - _position(passage, first)) for at in places)
                        kernel[term] = max(kernel.get(term, 0), math.exp(-((gap / WIDTH) ** 2) / 2))
                near = sum(value * topic.share([term]) for term, value in kernel.items())
                yield _Sighting(label, kind, near * topic.share(kernel))


def _position(passage: Passage, at: int) -> int:
    return passage.offset + passage.text.tokens[at].start


def _join_short_names(seen: dict[str, list[tuple[int, _Sighting]]]) -> None:
    """`Priya` is `Priya Nair`, where the results name no other."""
    longer = defaultdict(list)
    for key, sightings in seen.items():
        if " " in key and sightings[0][1].kind in (Kind.PERSON, Kind.ORGANISATION):
            longer[key.split()[0]].append(key)
    for short, keys in longer.items():
        if short in seen and not keys[1:]:
            seen[keys[0]] += seen.pop(short)


def _entity(sightings: list[tuple[int, _Sighting]]) -> Json | None:
    """Each document counts once, by its nearest mention, and for less the lower it ranks."""
    by_rank: dict[int, float] = {}
    for rank, sighting in sightings:
        by_rank[rank] = max(by_rank.get(rank, 0), sighting.nearness)
    kinds = Counter(sighting.kind for _, sighting in sightings if sighting.kind)
    if not (score := sum(nearness / math.log2(rank + 2) for rank, nearness in by_rank.items())):
        return None
    kind = kinds.most_common(1)[0][0] if kinds else "name"
    label = min((sighting.label for _, sighting in sightings), key=lambda label: "@" in label)
    return {"kind": str(kind), "label": label, "score": score, "documents": len(by_rank)}
