"""Take a `query_string` apart into the bool that it stands for, with its text and its rules as separate clauses."""

from dataclasses import dataclass, replace
from itertools import pairwise

from purport.model.json import Json
from purport.request.dsl import Unreadable, boost_of, without
from purport.request.fields import Aim, Fields
from purport.request.leaf import MOST_CHARACTERS, make_leaf
from purport.request.lucene import Clause, parse
from purport.request.node import Context, Need, Node
from purport.request.wording import split_term, undress, unescape

MOST_SOURCE = 20_000
KIND = "query_string"


def expand(node: Node, fields: Fields, names: tuple[str, ...]) -> Node:
    source = node.body["query"]
    aim = fields.aim(names, node.context.nested_path)
    if len(source) > MOST_SOURCE or not (aim.boosts or ":" in source):
        return node
    if node.body.get("escape") in (True, "true"):
        node.leaf = make_leaf(KIND, node.body, "query", aim, source)
        return node
    try:
        clauses = parse(source, str(node.body.get("default_operator")).lower() == "and")
    except Unreadable:
        return node
    outer: Json = {key: node.body[key] for key in ("boost", "_name") if key in node.body}
    whole = _String(source, without(node.body, "query", *outer), fields, aim)
    expanded = whole.level(clauses, node.context._replace(boost=node.context.boost * boost_of(outer.get("boost", 1))))
    if expanded is None:
        return node
    return Node("bool", node.raw, node.context, outer, [expanded]) if outer else replace(expanded, raw=node.raw)


@dataclass(frozen=True, slots=True)
class _String:
    source: str
    options: Json
    fields: Fields
    aim: Aim  # of the words that have no field
    field: str | None = None  # the `field:` whose brackets these clauses stand in

    def level(self, clauses: list[Clause], context: Context) -> Node | None:
        """One pair of brackets, or the whole string. None where it holds nothing that could have been typed."""
        if not clauses:
            return None
        if _is_flat(clauses):
            return self._text(clauses, context)
        runs = _runs(clauses)
        occurs = ["must" if any(clause.occur == "must" for clause in run) else run[0].occur for run in runs]
        if "should" in occurs and len(runs) > 1 and "minimum_should_match" in self.options:
            return None  # the option counts this string's own clauses, and would count others once it is taken apart
        inner = replace(self, options=without(self.options, "minimum_should_match")) if len(runs) > 1 else self
        should = Need.OPTIONAL if "must" in occurs else Need.ALTERNATIVE
        group = Node("bool", None, context)
        for run, occur in zip(runs, occurs, strict=True):
            if occur == "must_not":
                group.body.setdefault(occur, []).append(inner._clause(inner._written(run)))
            else:
                group.children.append(inner._child(run, occur, should if occur == "should" else Need.REQUIRED, context))
        group.raw = group.holding((child, child.raw) for child in group.children)
        return group if any(node.leaf for node in group.walk()) else None

    def _child(self, run: list[Clause], slot: str, need: Need, outer: Context) -> Node:
        context = outer._replace(
            is_optional=outer.is_optional or need is Need.OPTIONAL,
            has_alternatives=outer.has_alternatives or need is Need.ALTERNATIVE,
        )
        first, written = run[0], self._written(run)
        scoped = replace(self, field=first.field) if first.field else self
        if first.kind != "group":
            node = scoped._text(run, context)
        else:
            boost = boost_of(first.value[1:])
            node = scoped.level(first.members, context._replace(boost=context.boost * boost))
            if node and first.value:
                node = Node("bool", None, context, {"boost": boost}, [node])
        node = node or Node(KIND, None, context)
        # Lucene drops a rule whose words are all stop words. On its own it would match nothing instead.
        is_rule = first.field and need is Need.REQUIRED
        node.raw, node.slot, node.need = self._clause(f"+*:* +{written}" if is_rule else written), slot, need
        return node

    def _text(self, clauses: list[Clause], context: Context) -> Node | None:
        aim = self.fields.aim((unescape(self.field),), context.nested_path) if self.field else self.aim
        terms = _terms(clauses)
        if not aim.boosts or any(term.kind == "range" or len(term.value) > MOST_CHARACTERS for term in terms):
            return None
        wanted = [term for term in terms if term.sign != "NOT"]
        joiners = {term.joined_by for term in wanted[1:]}
        joiner = f" {wanted[1].joined_by} " if len(joiners) == 1 and "" not in joiners else " "
        sign = "+" if len(wanted) > 1 and all(term.sign == "+" for term in wanted) else ""
        undressed = undress([sign + term.value for term in wanted] or [""], KIND, joiner)
        if undressed is None:
            return None
        texts, dress = iter(undressed[0]), undressed[1]
        text = " ".join("-" + unescape(term.value) if term.sign == "NOT" else next(texts) for term in terms)
        if self.field:
            dress = dress._replace(first=f"{self.field}:({dress.first}", last=f"{dress.last})")
        raw = self._clause(self._written(clauses, signed=True))
        leaf = make_leaf(KIND, raw[KIND], "query", aim, text, dress=dress)
        if leaf is None:
            return None
        leaf.is_fielded = self.field is not None
        node = Node(KIND, raw, context, leaf=leaf)
        # Nothing tells a word that the shopper ruled out from one that the site did, so both stay out.
        if not (banned := [term for term in terms if term.sign == "NOT"]):
            return node
        body = {"must_not": [self._clause(self._written([term])) for term in banned]}
        return Node("bool", raw, context, body, [node], ruled_out=tuple(split_term(term.value)[1] for term in banned))

    def _written(self, run: list[Clause], signed: bool = False) -> str:
        sign = "-" if signed and run[0].sign == "NOT" else ""
        written = sign + self.source[run[0].start : run[-1].end]
        return f"{self.field}:({written})" if self.field and not run[0].field else written

    def _clause(self, query: str) -> Json:
        return {KIND: self.aim.clear_of_facts(KIND, {**self.options, "query": query})}


def _is_flat(clauses: list[Clause]) -> bool:
    """Words as a shopper types them, or as a site decorates them one by one. Brackets among them are only marks."""
    for clause in clauses:
        if clause.field or (clause.kind == "phrase" and "^" in clause.value and len(clauses) > 1):
            return False
    joiners = {clause.joined_by for clause in clauses[1:] if clause.sign != "NOT"}
    if "OR" in joiners and len(joiners) > 1:
        return False
    groups = [clause for clause in clauses if clause.kind == "group"]
    if groups and (
        len(groups) == len(clauses)
        or _has_operators(clauses)
        or any(group.value or not _is_flat(group.members) or _has_operators(group.members) for group in groups)
    ):
        return False
    return not any(_are_variants(one, other) for one, other in pairwise(clauses))


def _has_operators(clauses: list[Clause]) -> bool:
    return any(clause.joined_by or clause.sign for clause in clauses)


def _are_variants(one: Clause, other: Clause) -> bool:
    """Two ways of asking for one word, as in `oak OR oak*`."""
    return other.joined_by == "OR" and split_term(one.value)[1] == split_term(other.value)[1]


def _terms(clauses: list[Clause]) -> list[Clause]:
    return [term for clause in clauses for term in (_terms(clause.members) if clause.kind == "group" else [clause])]


def _runs(clauses: list[Clause]) -> list[list[Clause]]:
    """The clauses one by one, but for bare words side by side, which are one text."""
    runs = [[clauses[0]]]
    for before, clause in pairwise(clauses):
        are_bare = all(each.kind == "term" and not each.field and each.sign != "NOT" for each in (before, clause))
        if are_bare and not clause.joined_by:
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return runs
