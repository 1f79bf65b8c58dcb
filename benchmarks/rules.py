"""Times the reading of real queries with 10,000 rules and without, and the import of those rules.

A quarter of the phrases that set the rules off are words from product titles; the rest are pairs of words, drawn as
often as titles use them. Both sides have the built-in synonyms. Each run is a fresh process that sees each query once,
and a query's time is its best over the rounds.
"""

import multiprocessing
import random
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import compress, pairwise

import msgspec
from common import catalogue, esci_queries
from reading import microseconds

from purport.catalogue.roles import detect_roles
from purport.index.documents import Document
from purport.index.surveyor import survey_here
from purport.ingest.rules.read import read_rules
from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.rules import Rules
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.rules import RuleBook
from purport.understand.tokens import phrase, tokenize

RULES = 10_000
ROUNDS = 3
SHAPES = {
    "synonym: {0}, {1}": 25,
    "synonym: {0} => {1}^0.5": 20,
    "replace: {0} => {1}": 10,
    "boost^2: {0} => brand:acme": 15,
    "bury: {0} => accessory": 10,
    "pin: [{0}] => 1, 2, 3": 10,
    "filter: [{0}] => price:<500": 5,
    "redirect: [{0}] => /page": 3,
    "literal: {0}": 2,
}


def survey(name: str) -> bytes:
    sources = catalogue(name)
    outline = Profile(roles=detect_roles(None, sources[:1000], Overrides(), load_lexicon()))
    return msgspec.json.encode(survey_here(outline, (Document(one["id"], one, name, None) for one in sources)))


def rule_file() -> str:
    chance = random.Random(0)
    titles = [phrase(product["title"]).split() for name in ("homedepot", "myntra") for product in catalogue(name)]
    words = sorted({word for title in titles for word in title if word.isalpha() and len(word) > 3})
    pairs = [" ".join(pair) for title in titles for pair in pairwise(title) if "".join(pair).isalpha()]
    shapes = chance.choices(list(SHAPES), list(SHAPES.values()), k=RULES)
    phrases = (chance.choice(words if chance.random() < 0.25 else pairs) for _ in range(2 * RULES))
    return "\n".join(shape.format(next(phrases), next(phrases)) for shape in shapes)


def time_step(step: str, queries: list[str], profile: bytes, rules: Rules) -> list[float]:
    rewriter = Rewriter(msgspec.json.decode(profile, type=Profile), rules=rules)
    read = partial(rewriter.interpreter.read, options=Options())
    return microseconds(read if step == "read" else rewriter.plan, queries)


def main() -> None:
    queries, profile, text, began = esci_queries(), survey("icecat"), rule_file(), time.process_time()
    rules = Rules({"all": tuple(rule for _, rule in read_rules(text, "rules.txt").sets["purport"])})
    parsed, book, indexed = time.process_time(), RuleBook(rules), time.process_time()
    print(f"{len(rules.all()):,} rules: parsed in {parsed - began:.2f} s, indexed in {indexed - parsed:.2f} s")
    fires = [bool(book.fire(tokenize(query)).rules) for query in queries]
    groups = {"all": [True] * len(queries), "no rule fires": [not fired for fired in fires], "a rule fires": fires}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for step in ("read", "read and plan"):
            runs = [pool.submit(time_step, step, queries, profile, some) for some in (Rules(), rules) * ROUNDS]
            best = [list(map(min, *(run.result() for run in runs[side::2]))) for side in (0, 1)]
            print(f"{step}: median CPU time, tokenising included")
            for label, chosen in groups.items():
                without, with_rules = (statistics.median(compress(times, chosen)) for times in best)
                figures = f"{without:6.1f} µs without, {with_rules:6.1f} µs with: {with_rules / without - 1:+.1%}"
                print(f"  {label:<14} {sum(chosen):>6,} queries {figures}")


if __name__ == "__main__":
    main()
