"""A stored profile comes back as it was, and no one step of reading it is large."""

from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.catalogue.counts import keep_commonest
from purport.index.slices import SLICE_ENTRIES, StoredProfile, joined, sliced
from purport.model.exclusion import Denials, Revision
from purport.model.profile import Profile
from purport.model.size import SizeSpellings
from purport.model.vocabulary import Vocabulary


def profile_with(entries):
    keys = [f"w{number}" for number in reversed(range(entries))]
    return Profile(
        name="shop",
        vocabulary=Vocabulary(products=entries, words={key: len(key) for key in keys}),
        sizes=SizeSpellings(terms=dict.fromkeys(keys, "1\t2 in")),
        denials=Denials(denying={key: (Revision("shop", 1, key),) for key in keys}),
    )


def stored(profile):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(sliced(profile)), type=StoredProfile)


@pytest.mark.parametrize("entries", [0, 1, SLICE_ENTRIES, SLICE_ENTRIES + 1, 3 * SLICE_ENTRIES + 7])
def test_a_profile_comes_back_whole_and_in_order(entries):
    profile = profile_with(entries)
    back = joined(stored(profile))
    assert back == profile == profile_with(entries)
    assert list(back.vocabulary.words) == list(profile.vocabulary.words)
    assert all(isinstance(one, Revision) for listed in back.denials.denying.values() for one in listed)


def test_no_table_is_decoded_in_one_step():
    parts = stored(profile_with(5 * SLICE_ENTRIES))
    tables = [parts.vocabulary.words, parts.sizes.terms, parts.denials.denying]
    tables += [msgspec.msgpack.decode(one.entries) for one in parts.slices]
    assert set(map(len, tables)) == {SLICE_ENTRIES}


@given(st.dictionaries(st.text(max_size=3), st.integers(1, 4)), st.integers(0, 10))
def test_a_trimmed_table_keeps_its_commonest_keys(counts, most):
    table = Counter(counts)
    keep_commonest(table, most)
    assert list(table.items()) == Counter(counts).most_common(most)
