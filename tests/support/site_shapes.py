"""Ways in which sites ask for one text."""

import json
from base64 import b64encode

from support.site_requests import TEXT, group, lucene, match, multi, nested, term

WORDS = TEXT.split()
SHOP = term("shop", "north")

TYPED = {
    "short match": {"match": {"title": TEXT}},
    "phrase": match("title", kind="match_phrase"),
    "phrase prefix": match("title", kind="match_phrase_prefix"),
    "bool prefix": match("title", kind="match_bool_prefix"),
    "combined fields": lucene(kind="combined_fields", fields=["title", "description"]),
    "wildcard field names": multi(fields=["t*^2", "*.raw"]),
    "no fields": multi(fields=[]),
    "a catch-all": match("everything"),
    "escapes in a match": match("title", r"oak desk under \$200"),
    "function_score": {"function_score": {"query": multi(), "random_score": {}}},
    "script_score": {"script_score": {"query": multi(), "script": {"source": "_score"}}},
    "boosting": {"boosting": {"positive": multi(), "negative": match("title", "used"), "negative_boost": 0.1}},
    "dis_max": {"dis_max": {"queries": [match("title"), match("category"), term("sku", TEXT)]}},
    "nested": nested(match("variants.name")),
    "base64": {"wrapper": {"query": b64encode(json.dumps(multi()).encode()).decode()}},
    "beside a rule on a text field": group(must=[match("status", "on sale"), multi()]),
    "beside a filter on the title": group(must=multi(), filter=match("title", "refurbished")),
    "beside a boost": group(must=match("title"), should=match("description", "best seller")),
    "beside an exclusion": group(must=match("title"), must_not=match("title", "sample")),
    "optional": group(filter=SHOP, should=multi()),
    "word by word": group(must=[multi(word) for word in WORDS]),
    "word by word, field by field": group(should=[match(f, word) for f in ("title", "description") for word in WORDS]),
    "word by word, twice": group(should=[group(must=[multi(w) for w in WORDS], filter=SHOP) for _ in range(2)]),
    "wildcards": group(must=[{"wildcard": {"title": f"*{word}*"}} for word in WORDS]),
    "last word a prefix": group(must=[*(match("title", w) for w in WORDS[:-1]), {"prefix": {"title": "$200"}}]),
    "marks stripped from one copy": group(should=[match("title", "oak desk under 200"), match("description")]),
    "query_string": lucene(),
    "trailing stars": lucene("oak* desk* under* $200*"),
    "stars and joins": lucene("*oak* AND *desk* AND *under* AND *$200*"),
    "fuzzy, in brackets": lucene("(oak~ AND desk~ AND under~ AND $200~)"),
    "ors": lucene("oak OR desk OR under OR $200"),
    "pluses": lucene("+oak +desk +under +$200"),
    "each word quoted": lucene('"oak" AND "desk" AND "under" AND "$200"'),
    "all quoted": lucene(f'"{TEXT}"'),
    "phrase or words": lucene(f'"{TEXT}"^3 OR ({TEXT})'),
    "each word two ways": lucene(" AND ".join(f"({word} OR *{word}*)" for word in WORDS)),
    "each word bracketed": lucene(" AND ".join(f"({word})" for word in WORDS)),
    "field groups": lucene(f"title:({TEXT})^3 OR description:({TEXT})"),
    "field groups and a rule": lucene(f"status:published AND (title:({TEXT}) OR category:({TEXT}))"),
    "rules first": lucene(f'(public:(true) AND status:("new" OR "used") AND ({TEXT}))'),
    "rules last": lucene(f"({TEXT}) AND NOT status:draft AND price:[1 TO *]"),
    "rules without brackets": lucene(f"+shop:north {TEXT}", default_operator="and"),
    "a rule on an unknown field": lucene(f"_exists_:price AND tenant:7 AND ({TEXT})"),
    "odd rules": lucene(f'$acl :x AND sku:/a (b)/ AND at:["2020-01-01 10" TO *] AND ({TEXT})'),
    "repeated as a boost": group(must=[match("title"), match("status", "new")], should=match("description")),
    "simple": lucene(kind="simple_query_string"),
    "simple, decorated": lucene("oak* + desk* + under* + $200*", kind="simple_query_string"),
    "one field group and a rule": lucene(f"status:(published) AND everything:({TEXT})"),
    "words or a prefix": lucene(f"{TEXT} OR {TEXT}*"),
    "simple, two ways": lucene(f'"{TEXT}"~2 | ({TEXT}*)', kind="simple_query_string"),
    "three clauses for each field": group(
        should=[
            group(
                must=group(should=[match(field), match(field, kind="match_phrase_prefix")]),
                should=match(field, kind="match_phrase", boost=2),
            )
            for field in ("title", "description", "category")
        ]
    ),
    "functions around the text or a SKU": group(
        filter=SHOP,
        must={
            "function_score": {
                "functions": [{"filter": match("status", "new"), "weight": 2}],
                "query": group(should=[multi(minimum_should_match="75%"), group(should=[{"terms": {"sku": [TEXT]}}])]),
            }
        },
    ),
    "a weight for each field": group(
        should=[{"function_score": {"query": match(field), "weight": 3}} for field in ("title", "description")]
    ),
    "a constant for each field": group(
        should=[multi(), {"constant_score": {"filter": match("title", kind="match_phrase"), "boost": 9}}]
    ),
    "stars, with a wildcard bonus for each word": group(
        must=[SHOP, lucene("(" + " AND ".join(f"(*{word}*)" for word in WORDS) + ")", fields=["title^8", "sku"])],
        should=[{"wildcard": {"title": {"value": f"*{word}*", "boost": 2}}} for word in WORDS],
    ),
    "attributes in nested rows": group(must=[SHOP, group(should=[multi(), nested(multi(fields=["variants.name"]))])]),
    "every default spelled out": group(
        must=[multi(fields=["title^1.0"], type="best_fields", operator="OR", slop=0, boost=1.0)],
        should=[],
        adjust_pure_negative=True,
        boost=1.0,
    ),
}
