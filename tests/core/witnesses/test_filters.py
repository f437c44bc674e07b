import json

import pytest

from core.text.languages import is_foreign
from core.witnesses.outward import is_faithful
from core.witnesses.sources import cache_key
from core.witnesses.wording import why_no_claim
from core.witnesses.worth import is_worth_checking


def test_the_cheap_filter_keeps_nine_in_ten_check_worthy_sentences_that_it_was_not_tuned_on(shared):
    lines = (shared / "data/benchmarks/checkthat24_dev.jsonl").read_text().splitlines()
    worthy = [row["text"] for row in map(json.loads, lines[::3]) if row["label"]]

    assert sum(map(is_worth_checking, worthy)) >= 0.9 * len(worthy)


@pytest.mark.parametrize(
    "text", ["thanks!", "is Python 3.8 supported?", "run ls -la /var/log/app2", "I will look later"]
)
def test_the_cheap_filter_drops_idle_talk(text):
    assert not is_worth_checking(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("GDP moved +5%", "GDP moved -5%"),
        ("ВВП вырос на +5%", "ВВП вырос на −5%"),
        ("增长了＋5％", "增长了－5％"),
        ("東京は首都です", "大阪は首都です"),
        ("It holds 5 MB", "It holds 5 Mb"),
        ("It is 10²", "It is 102"),
        ("It is 1.5 m", "It is 15 m"),
    ],
)
def test_the_cache_keeps_different_claims_apart(one, other):
    assert cache_key(one) != cache_key(other)


def test_a_restated_claim_must_keep_each_figure_and_its_sign():
    assert is_faithful("Egypt's GDP moved -5% in 2020", "it moved −٥%")
    assert not is_faithful("GDP moved 5%", "it moved -5%")
    assert not is_faithful("Python 3.8 is supported", "3.8 isn't supported")


@pytest.mark.parametrize("text", ["Deploy failed", "Go 1.22 supports generics", "Update: we ship", "Merge is blocked"])
def test_a_noun_that_is_also_a_verb_makes_no_instruction(text):
    assert why_no_claim(text) is None


def test_an_accent_alone_does_not_make_english_foreign():
    assert (is_foreign("the café is closed"), is_foreign("yo voto por Redis")) == (False, True)
