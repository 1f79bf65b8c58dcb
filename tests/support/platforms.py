"""Indexes and searches in the manner of more shop platforms, each for the same four products and the same text."""

from typing import NamedTuple

from support.site_requests import TEXT, group, lucene, match, multi, term

WORDS = TEXT.split()
T, K, F, L, B = ({"type": kind} for kind in ("text", "keyword", "float", "long", "boolean"))
DYNAMIC = {"type": "text", "fields": {"keyword": {"type": "keyword", "ignore_above": 256}}}
ANALYSIS = {
    "filter": {
        "edges": {"type": "edge_ngram", "min_gram": 2, "max_gram": 15},
        "grams": {"type": "ngram", "min_gram": 3, "max_gram": 4},
    },
    "analyzer": {
        "edges": {"tokenizer": "standard", "filter": ["lowercase", "asciifolding", "edges"]},
        "grams": {"tokenizer": "standard", "filter": ["lowercase", "grams"]},
        "whole": {"tokenizer": "keyword", "filter": ["lowercase"]},
    },
    "normalizer": {"lower": {"filter": ["lowercase"]}},
}
EDGES = {"type": "text", "analyzer": "edges", "search_analyzer": "standard"}
ENGLISH = {"type": "text", "analyzer": "english"}


class Item(NamedTuple):
    name: str
    price: float
    shown: bool
    sku: str

    @property
    def cents(self):
        return int(self.price * 100)

    @property
    def decoy(self):
        """Another shopper's price, which is on the other side of the limit."""
        return 420.0 if self.price < 200 else 90.0


ITEMS = {
    "cheap": Item("Oak desk", 150.0, True, "FX-1001"),
    "dear": Item("Oak desk 200 under shelf", 480.0, True, "FX-2002"),
    "hidden": Item("Oak desk", 120.0, False, "FX-3003"),
    "other": Item("Steel lamp", 30.0, True, "FX-4004"),
}
PLATFORMS = {}


def platform(name, properties, document, body, unit="dollars", **mappings):
    PLATFORMS[name] = {
        "method": "POST",
        "path": "/{index}/_search",
        "body": body,
        "mapping": {
            "settings": {"number_of_replicas": 0, "analysis": ANALYSIS},
            "mappings": {"properties": properties, **mappings},
        },
        "docs": {key: document(item) for key, item in ITEMS.items()},
        "price_field": {"unit": unit},
    }


def rows(**properties):
    return {"type": "nested", "properties": properties}


def inside(path, *clauses):
    return {"nested": {"path": path, "query": clauses[0] if len(clauses) == 1 else group(must=list(clauses))}}


platform(
    "a price for each channel",
    {"name_en_US": DYNAMIC, "description_en_US": DYNAMIC, "price_web_eu": L, "price_web_us": L, "channels": DYNAMIC},
    lambda p: {
        "name_en_US": p.name,
        "description_en_US": "Made to last.",
        "price_web_eu": int(p.decoy * 100),
        "price_web_us": p.cents,
        "channels": ["WEB_US", "WEB_EU"],
        "enabled": p.shown,
    },
    {
        "query": group(
            must=multi(fields=["name_en_US", "description_en_US"], fuzziness="AUTO"),
            filter=[term("enabled", True), {"terms": {"channels": ["web_us"]}}],
        ),
        "aggs": {"price": {"histogram": {"field": "price_web_us", "interval": 100000, "min_doc_count": 1}}},
    },
    "cents",
)
platform(
    "a document for each variant",
    dict.fromkeys(["productName", "productVariantName", "description", "sku"], DYNAMIC)
    | dict.fromkeys(["price", "priceWithTax", "productPriceMin", "productPriceMax"], L)
    | dict.fromkeys(["productId", "channelId", "languageCode", "currencyCode"], K),
    lambda p: {
        **dict.fromkeys(["productName", "productVariantName"], p.name),
        **dict.fromkeys(["price", "productPriceMin", "productPriceMax"], p.cents),
        "priceWithTax": p.cents * 6 // 5,
        "description": "Made to last.",
        "sku": p.sku,
        "productId": p.sku[3:],
        "channelId": "1",
        "languageCode": "en",
        "currencyCode": "USD",
        "enabled": p.shown,
    },
    {
        "query": group(
            filter=[term("channelId", 1), term("languageCode", "en"), term("enabled", True)],
            must=[multi(fields=["productName^5", "productVariantName^5", "description^1", "sku^1"])],
        ),
        "collapse": {"field": "productId"},
        "sort": [],
        "track_total_hits": True,
    },
    "cents",
)
platform(
    "weights around a storefront's text",
    {
        "name": {**T, "analyzer": "grams"},
        "description": T,
        "sku": K,
        "configurable_children": {"properties": {"sku": K}},
    }
    | dict.fromkeys(["price", "final_price", "regular_price", "special_price"], F),
    lambda p: {
        "name": p.name,
        "description": "Made to last.",
        "sku": p.sku,
        "price": p.price + 100,
        "regular_price": p.price + 100,
        "final_price": p.price,
        "special_price": p.price,
        "status": 1,
        "visibility": 4 if p.shown else 1,
        "category": [{"name": "Furniture", "category_id": 3}],
    },
    {
        "query": group(
            filter=group(must=[{"terms": {"visibility": [3, 4]}}, {"terms": {"status": [0, 1]}}]),
            must={
                "function_score": {
                    "functions": [{"filter": match("attribute_code", "sale"), "weight": 2}],
                    "score_mode": "multiply",
                    "max_boost": 100,
                    "min_score": 1,
                    "query": group(
                        should=[
                            multi(
                                fields=["name^4", "sku^2", "category.name^1"], fuzziness=2, minimum_should_match="75%"
                            ),
                            group(
                                should=[
                                    {"terms": {"configurable_children.sku": TEXT.split("-")}},
                                    match("sku", kind="match_phrase"),
                                    match("configurable_children.sku", kind="match_phrase"),
                                ]
                            ),
                        ]
                    ),
                }
            },
        ),
        "min_score": 0.02,
    },
)
platform(
    "facets as name and value rows",
    {
        "search-result-data": {"type": "object", "dynamic": False},
        "full-text": ENGLISH,
        "full-text-boosted": ENGLISH,
        "suggestion-terms": T,
        "completion-terms": K,
        "store": K,
        "is-active": B,
        "string-facet": rows(**{"facet-name": K, "facet-value": K}),
        "integer-facet": rows(**{"facet-name": K, "facet-value": {"type": "integer"}}),
    },
    lambda p: {
        "search-result-data": {"abstract_name": p.name, "abstract_sku": p.sku, "price": p.cents},
        "full-text": ["Made to last."],
        "full-text-boosted": [p.name, p.sku],
        "suggestion-terms": [p.name],
        "completion-terms": [p.name],
        "store": "US",
        "is-active": p.shown,
        "string-facet": [{"facet-name": "brand", "facet-value": ["Acme"]}],
        "integer-facet": [
            {"facet-name": "rating", "facet-value": 4},
            {"facet-name": "price-DEFAULT-USD-GROSS_MODE", "facet-value": p.cents},
        ],
    },
    {
        "query": group(
            must=[
                multi(fields=["full-text", "full-text-boosted^3"], type="cross_fields"),
                {"match": {"store": "US"}},
                {"match": {"is-active": True}},
            ]
        ),
        "suggest": {"text": TEXT, "suggestion-terms": {"term": {"field": "suggestion-terms", "size": 1}}},
        "_source": ["search-result-data"],
        "aggs": {"stars": {"filter": inside("integer-facet", term("integer-facet.facet-name", "rating"))}},
    },
    "cents",
)
platform(
    "a content system's catch-alls",
    {
        "pk": {**K, "store": True},
        "content_type": K,
        "_all_text": T,
        "_all_text_boost_2_0": T,
        "title": {**T, "copy_to": ["_all_text", "_all_text_boost_2_0"]},
        "shop_productpage__body": {**T, "copy_to": "_all_text"},
        "shop_productpage__price_filter": {"type": "double"},
        "live_filter": B,
    },
    lambda p: {
        "pk": p.sku[3:],
        "content_type": ["shop.ProductPage"],
        "title": p.name,
        "shop_productpage__body": "Made to last.",
        "shop_productpage__price_filter": p.price,
        "live_filter": p.shown,
    },
    {
        "query": group(
            must=multi(fields=["_all_text", "_all_text_boost_2_0^2.0"]),
            filter=[{"match": {"content_type": "shop.ProductPage"}}, term("live_filter", True)],
        ),
        "_source": False,
        "stored_fields": "pk",
    },
)
platform(
    "fuzzy words in a string",
    {"title": T, "rendered_item": T, "variations_price_number": F, "status": B, "search_api_language": K},
    lambda p: {
        "title": [p.name],
        "rendered_item": [f"{p.name} Made to last. Add to cart"],
        "variations_price_number": [p.price],
        "status": [p.shown],
        "search_api_language": ["en"],
    },
    {
        "query": group(
            must=lucene(" AND ".join(f"{word}~" for word in WORDS), fields=["title^8", "rendered_item^1"]),
            filter=group(must=[term("status", True), {"terms": {"search_api_language": ["en", "und"]}}]),
        ),
        "sort": {"_score": "desc"},
    },
)
platform(
    "components in the browser",
    {
        "name": {**T, "fields": {"keyword": K, "search": EDGES, "autosuggest": EDGES}},
        "retail_price": F,
        "state": DYNAMIC,
    },
    lambda p: {"name": p.name, "retail_price": p.price, "state": "published" if p.shown else "draft"},
    {
        "query": group(
            must=[
                group(
                    must=[
                        group(
                            should=[
                                multi(fields=["name^3", "name.search^1"], type="cross_fields", operator="and"),
                                multi(fields=["name^3", "name.search^1"], operator="or", fuzziness=0),
                                multi(fields=["name^3", "name.search^1"], type="phrase", operator="or"),
                                multi(fields=["name^3"], type="phrase_prefix", operator="or"),
                            ],
                            minimum_should_match="1",
                        ),
                        {"match": {"state": "published"}},
                    ]
                )
            ]
        ),
        "highlight": {"fields": {"name": {}}},
    },
)
platform(
    "a price for each currency and list",
    {"__content": T, "name": K, "code": K, "status": K, "catalog": K}
    | {f"price_{name}": {"type": "double"} for name in ("eur", "usd", "usd_b2b")},
    lambda p: {
        "__content": [p.name, p.sku, "Made to last."],
        "name": p.name,
        "code": p.sku,
        "status": "visible" if p.shown else "hidden",
        "catalog": "main",
        "price_eur": p.decoy,
        "price_usd": p.price,
        "price_usd_b2b": p.decoy,
    },
    {
        "query": multi(fields=["__content"], analyzer="standard", operator="and"),
        "post_filter": group(must=[{"terms": {"status": ["visible"]}}, {"terms": {"catalog": ["main"]}}]),
    },
)
platform(
    "translations in nested rows",
    {
        "translations": rows(locale=K, name=ENGLISH, description=ENGLISH),
        "prices": rows(channel={"properties": {"code": K}}, price={"type": "integer"}, original_price=L),
        "code": K,
        "enabled": B,
    },
    lambda p: {
        "translations": [
            {"locale": "en_US", "name": p.name, "description": "Made to last."},
            {"locale": "fr_FR", "name": "Meuble", "description": "Fait pour durer."},
        ],
        "prices": [
            {"channel": {"code": "APP"}, "price": int(p.decoy * 100), "original_price": 50000},
            {"channel": {"code": "WEB"}, "price": p.cents, "original_price": 50000},
        ],
        "code": p.sku,
        "enabled": p.shown,
    },
    {
        "query": group(
            must=inside(
                "translations",
                term("translations.locale", "en_US"),
                multi(fields=["translations.name^5", "translations.description"]),
            ),
            filter=[term("enabled", True), inside("prices", term("prices.channel.code", "WEB"))],
        )
    },
    "cents",
)
platform(
    "wildcards for each word",
    {"name": DYNAMIC, "sku": DYNAMIC, "short_description": T, "price": F, "price_1": F, "price_2": F},
    lambda p: {
        "name": p.name,
        "sku": p.sku,
        "short_description": "Made to last.",
        "price": p.price,
        "price_1": p.price,
        "price_2": p.decoy,
        "status": int(p.shown),
    },
    {
        "query": group(
            filter=[term("status", 1)],
            must=[
                group(
                    should=[
                        {"wildcard": {field: {"value": f"*{word.strip('$')}*", "boost": boost}}}
                        for field, boost in (("name", 10), ("sku", 5), ("short_description", 1))
                    ]
                )
                for word in WORDS
            ],
        ),
    },
)
platform(
    "an object mapper's search",
    {"name": ENGLISH, "name_sort": K, "description": ENGLISH, "_entity_type": K, "status": K}
    | {"offers": rows(amount={"type": "scaled_float", "scaling_factor": 100}, currency=K, seller=K)},
    lambda p: {
        "name": p.name,
        "name_sort": p.name,
        "description": "Made to last.",
        "_entity_type": "Product",
        "status": "ACTIVE" if p.shown else "DRAFT",
        "offers": [
            {"amount": p.decoy, "currency": "EUR", "seller": "a"},
            {"amount": p.price, "currency": "USD", "seller": "a"},
        ],
    },
    {
        "query": group(
            must=[
                lucene(kind="simple_query_string", fields=["name^2.0", "description"], default_operator="and"),
                match("status", "ACTIVE"),
            ],
            minimum_should_match="0",
        ),
        "_source": False,
        "docvalue_fields": ["_entity_type"],
    },
)
platform(
    "scores from a script",
    {"all_text_1": T, "names_1": {**T, "fields": {"analyzed": EDGES}}, "sku": K, "visibility_anonymous": L}
    | {"decimal": {"properties": {"minimal_price_1_USD": F, "minimal_price_2_USD": F}}, "relevance_weight": F},
    lambda p: {
        "all_text_1": f"{p.name} {p.sku} Made to last.",
        "names_1": p.name,
        "sku": p.sku,
        "visibility_anonymous": 1 if p.shown else -1,
        "decimal": {"minimal_price_1_USD": p.decoy, "minimal_price_2_USD": p.price},
        "relevance_weight": 1,
    },
    {
        "query": {
            "script_score": {
                "query": group(
                    must=[
                        group(should=[match("all_text_1", operator="and"), match("names_1.analyzed", boost=3)]),
                        {"exists": {"field": "decimal.minimal_price_2_USD"}},
                        term("visibility_anonymous", 1),
                    ]
                ),
                "script": {"source": "_score * doc['relevance_weight'].value"},
            }
        },
        "rescore": {"window_size": 50, "query": {"rescore_query": match("names_1", kind="match_phrase", slop=2)}},
    },
)
platform(
    "typed attributes by locale",
    {"identifier": K, "enabled": B},
    lambda p: {
        "identifier": p.sku,
        "enabled": p.shown,
        "label": {"<all_channels>": {"en_US": p.name}},
        "values": {
            "name-text": {"<all_channels>": {"en_US": p.name}},
            "weight-metric": {"<all_channels>": {"<all_locales>": {"base_data": 12.5}}},
            "price-prices": {"<all_channels>": {"<all_locales>": {"EUR": p.decoy, "USD": p.price}}},
        },
    },
    {
        "query": group(
            must=lucene(f"*{TEXT}*".replace(" ", "* *"), fields=["label.<all_channels>.en_US", "identifier"]),
            filter=term("enabled", True),
        )
    },
)
platform(
    "a field for each word of a string",
    {
        "Name": DYNAMIC,
        "FullDescription": T,
        "Sku": DYNAMIC,
        "Price": {"type": "double"},
        "OldPrice": F,
        "ProductCost": F,
    },
    lambda p: {
        "Name": p.name,
        "FullDescription": "<p>Made to last.</p>",
        "Sku": p.sku,
        "Price": p.price,
        "OldPrice": 0,
        "ProductCost": 20,
        "Published": p.shown,
    },
    {"query": lucene(f"(Name:({TEXT})^3 OR FullDescription:({TEXT}) OR Sku:({TEXT})) AND Published:true")},
)
platform(
    "a price as a string, and variants",
    {"title": ENGLISH, "vendor": DYNAMIC, "tags": T, "status": K, "variants": rows(sku=K, price=DYNAMIC, title=T)},
    lambda p: {
        "title": p.name,
        "vendor": "Acme",
        "tags": "furniture, sale",
        "status": "active" if p.shown else "draft",
        "variants": [{"sku": p.sku, "price": f"{p.price:.2f}", "compare_at_price": "520.00", "title": "Default Title"}],
    },
    {
        "query": {
            "boosting": {
                "positive": group(
                    should=[
                        {"combined_fields": {"query": TEXT, "fields": ["vendor", "tags"]}},
                        match("title", boost=3),
                        inside("variants", match("variants.title")),
                    ],
                    must_not=term("status", "draft"),
                ),
                "negative": match("tags", "clearance"),
                "negative_boost": 0.5,
            }
        }
    },
)
platform(
    "attributes as name and value rows",
    {"title": ENGLISH, "visible": B, "attributes": rows(code=K, text_value=DYNAMIC, number_value={"type": "double"})},
    lambda p: {
        "title": p.name,
        "visible": p.shown,
        "attributes": [
            {"code": "material", "text_value": "Wood"},
            {"code": "weight", "number_value": 12},
            {"code": "price", "number_value": p.price},
        ],
    },
    {"query": group(must={"match": {"title": TEXT}}, filter=term("visible", True))},
)
platform(
    "a price for each store, by key",
    {"name": {"properties": {"en": ENGLISH, "de": T}}, "published": B}
    | {
        "prices": {
            "properties": {store: {"properties": {"centAmount": L, "currencyCode": K}} for store in ("de", "us")}
        }
    },
    lambda p: {
        "name": {"en": p.name, "de": "Möbel"},
        "published": p.shown,
        "prices": {
            "de": {"centAmount": int(p.decoy * 100), "currencyCode": "EUR"},
            "us": {"centAmount": p.cents, "currencyCode": "USD"},
        },
    },
    {"query": group(must={"match_bool_prefix": {"name.en": TEXT}}, filter=term("published", True))},
    "cents",
)
platform(
    "price lists under any name",
    {"name": ENGLISH, "listed": B, "pricing": rows(kind=K, value=F)},
    lambda p: {
        "name": p.name,
        "listed": p.shown,
        "pricing": [{"kind": "wholesale", "value": p.decoy}, {"kind": "retail", "value": p.price}],
        "attributes": {"colour": "Brown"},
    },
    {"query": group(must=match("name"), must_not=term("listed", False))},
)
platform(
    "the market only in a filter",
    {"title": ENGLISH, "market": K, "attributes": {"properties": dict.fromkeys(["price_at", "price_ie"], F)}},
    lambda p: {
        "title": p.name,
        "market": ["ie", "at"] if p.shown else ["at"],
        "attributes": {"price_at": p.decoy, "price_ie": p.price},
    },
    {"query": group(must=match("title", fuzziness="AUTO"), filter=term("market", "ie"))},
)
platform(
    "each product in one store",
    {"title": ENGLISH, "visible": B, "offers": rows(store=K, price=F)},
    lambda p: {"title": p.name, "visible": p.shown, "offers": [{"store": str(p.price == 150), "price": p.price}]},
    {"query": group(should=[match("title")], filter=term("visible", True), minimum_should_match=1)},
)
platform(
    "variants with a price for each group",
    {"name": ENGLISH, "active": B, "variants": rows(sku=K, prices=rows(customer_group_id=L, amount=F))},
    lambda p: {
        "name": p.name,
        "active": p.shown,
        "variants": [
            {
                "sku": p.sku,
                "prices": [{"customer_group_id": 1, "amount": p.decoy}, {"customer_group_id": 3, "amount": p.price}],
            }
        ],
    },
    {
        "query": group(must=match("name"), filter=term("active", True)),
        "aggs": {
            "rows": {
                "nested": {"path": "variants.prices"},
                "aggs": {
                    "own": {
                        "filter": term("variants.prices.customer_group_id", 3),
                        "aggs": {"price": {"stats": {"field": "variants.prices.amount"}}},
                    }
                },
            }
        },
    },
)
