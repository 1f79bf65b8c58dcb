"""Which column of a log or of judgments holds what."""

from collections.abc import Iterable
from typing import NamedTuple

from purport.ingest.names import squeezed

# For each part, the names that it goes by, likeliest first.
_NAMES = {
    "query": "query userquery querytext searchquery searchterm searchterms searchtext searchphrase querystring "
    "keyword keywords term q search suchbegriff requete consulta",
    "search": "queryid qid searchid topic topicid",
    "product": "productid docid documentid objectid itemid clickedid clickeddocid clickedproductid clickedsku corpusid "
    "eventattributesobjectobjectid productuid docno sku productsku asin pid id product doc document item",
    "grade": "rating grade relevance judgment judgement label gain rel escilabel relevancescore relevancegrade",
    "grades": "gains ratings judgments judgements grades labels qrels",
    "score": "score",
    "action": "action actionname event eventtype eventname actiontype interaction",
    "time": "time timestamp clicktime eventtime datetime ts createdat clickedat eventtimestamp date day",
    "client": "clientid userid user client visitorid visitor customerid customer userpseudoid anonymousid uid "
    "sessionid session sessid ip",
    "session": "sessionid session sessid ip",
    "position": "position pos rank ordinal clickposition clickrank eventattributespositionordinal",
    "shown": "shown shownids results resultids hits hitids impressionids displayed queryresponsehitids",
    "clicks": "clicks clicked click isclick isclicked count clickcount numclicks",
    "carts": "carts addtocart addtocarts addedtocart",
    "purchases": "purchases purchased purchase orders conversions converted",
}


class Layout(NamedTuple):
    query: str | None
    search: str | None
    product: str | None
    grade: str | None
    grades: str | None  # a whole query's, by product
    score: str | None
    action: str | None
    time: str | None
    client: str | None
    session: str | None  # stands in for the client of somebody who is not signed in
    position: str | None
    shown: str | None
    clicks: str | None
    carts: str | None
    purchases: str | None

    @property
    def is_graded(self) -> bool:
        """In a log, a `rating` is the product's and a `score` the engine's."""
        if self.action or self.clicks or self.carts or self.purchases or self.shown:
            return False
        if self.grade or self.grades:
            return not (self.position and (self.time or self.client))
        return not (self.time or self.client or self.position) and bool(self.score or self.is_from_quepid)

    @property
    def is_from_quepid(self) -> bool:
        return self.product == "docid" and self.query == "query"


def layout_of(columns: Iterable[str]) -> Layout:
    written = {squeezed(column): column for column in columns}
    found = {part: (written[name] for name in names.split() if name in written) for part, names in _NAMES.items()}
    return Layout(**{part: next(names, None) for part, names in found.items()})
