import pytest

from core.text.sieve import Sieve
from core.text.tokens import tokenise
from core.text.words import trigger_words


@pytest.mark.parametrize(
    "text",
    [
        "I cannot, won't, can't, ain't, didn't, didnt, dont",
        "im sure u're gonna say we'd've, they’ll, id, shed, thats, let's",
        "No one, noone & everybody till tmrw pls, okay",
        "@'d, @ed, @mentioned, @mention, @Ana.B, cc'd, at-mentioned",
        "a no-show at the stand-up, 3 × 40k, forty-five, +1'd, plus ones 👍 :tada: → café",
    ],
)
def test_an_unparsed_text_passes_for_every_token_that_it_has(text):
    for piece in (text, *text.split()):
        words = [token.word for token in tokenise(piece)]
        sieve = Sieve(([frozenset([word])] for word in words), unparsed=True)
        assert [words[at] for at in sieve.passing(trigger_words(piece))] == words


def test_a_pattern_needs_a_word_of_each_set():
    sieve = Sieve([[frozenset(["am"]), frozenset(["out", "off"])], [frozenset(["ooo"])]], unparsed=True)
    assert sieve.passing(trigger_words("I'm off today")) == [0]
    assert sieve.passing(trigger_words("the build is off")) == []
