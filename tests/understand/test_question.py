from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.model.roles import PriceField, Roles
from purport.rewrite import Rewriter
from support.surveyed import surveyed

REWRITER = Rewriter()
QUESTIONS = {
    "who acquired Contoso": ("person", "acquired Contoso"),
    "Which company owns Fabrikam?": ("person", "owns Fabrikam"),
    "where was the treaty signed": ("place", "treaty signed"),
    "tell me where the team is moving": ("place", "team moving"),
    "when does the sale end": ("date", "sale end"),
    "what year did the mill open": ("date", "mill open"),
    "how much is the oak desk": ("amount", "oak desk"),
    "how much does the oak desk cost": ("amount", "oak desk"),
    "what's the price of the oak desk": ("amount", "oak desk"),
    "how much does the oak desk weigh": ("quantity (weight)", "oak desk"),
    "how wide is the oak desk": ("quantity (width)", "oak desk"),
    "what is the height of the oak desk": ("quantity (height)", "oak desk"),
    "how many watts is the heater": ("quantity (watts)", "heater"),
    "how many drawers does the desk have": ("quantity (drawers)", "drawers desk"),
    "what colour is the oak desk": ("colour", "oak desk"),
    "how tall is the trash can": ("quantity (height)", "trash can"),
    "how many guests can I bring": ("quantity (guests)", "guests bring"),
    "when will the sale end": ("date", "sale end"),
    "why is my toilet running": ("reason", "toilet running"),
    "how do I install a toilet": ("how-to", "install toilet"),
}
NOT_QUESTIONS = [
    "doctor who dvd",
    "who shirt",
    "where the crawdads sing",
    "when the stars go dark",
    "why nations fail",
    "what colour goes with grey",
    "what is a power strip",
    "where can I buy a drill",
    "where is the file I sent",
    "how much",
    "who is",
]
RELATIONS = {
    "who acquired Contoso": ("contoso", True),
    "who has acquired Contoso Labs in 2020": ("contoso labs", True),
    "who was Contoso acquired by": ("contoso", True),
    "by whom was Contoso acquired": ("contoso", True),
    "who is managing the project": ("project", True),
    "who did Contoso acquire": ("contoso", False),
    "who did Contoso poach from Fabrikam": ("contoso", False),
    "who was acquired by Contoso": ("contoso", False),
}


@pytest.mark.parametrize(("query", "expected"), QUESTIONS.items())
def test_the_expected_answer_and_the_words_left(query, expected):
    plan = REWRITER.plan(query)
    assert str(plan.question) == f"answer: {expected[0]}"
    assert " ".join(term.typed for term in plan.terms) == expected[1].lower()
    assert not plan.binding


@pytest.mark.parametrize("query", NOT_QUESTIONS)
def test_what_asks_nothing(query):
    assert REWRITER.plan(query).question is None


@pytest.mark.parametrize(("query", "expected"), RELATIONS.items())
def test_which_party_is_asked_for(query, expected):
    relation = REWRITER.plan(query).question.relation
    assert (" ".join(relation.known), relation.asks_doer) == expected


def test_a_title_that_the_shop_sells_is_no_question():
    profile = surveyed(["Who Would Win: Lion vs Tiger", "Who Would Win: Whale vs Squid", "Who Would Win: Hornet"])
    shop = Rewriter(replace(profile, roles=Roles(profile.roles.fields, (PriceField("price"),))))
    assert shop.plan("who would win books").question is None
    assert shop.plan("who wrote the whale book").question


WORDS = "who whom by what which is the of how much many wide did to do I when why weigh acquired X 24 in ? ' s tell me"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
def test_any_words_give_a_query(query):
    assert "query" in REWRITER.explain(query) or not query.strip("?' ")
