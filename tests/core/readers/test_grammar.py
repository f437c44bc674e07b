import pytest

from core.events import Message
from core.readers.rules.grammar import Form, Grammar
from core.readers.rules.slots import SLOTS
from core.text.phrases import words_in
from tests.fakes.chatter import person

BROUGHT = Grammar(
    Form("{who:people} [did not =negated] <bring> {number} (cake|cakes | pies =food:pie)", food="cake"),
    Form("{who:people} <bring> {number} ([and] {number})*", food="numbers"),
    slots=SLOTS,
    parts={"bring": "bring|brought [along]"},
    fillers=words_in("actually"),
)


@pytest.fixture
def read(chat):
    chat.play("ana: hi", "bo: hello")

    def read(text):
        context = chat.judge.context(Message(id="draft", at=chat.now + 1, sender=person("Cy"), text=text))
        return BROUGHT.search(list(context.clauses())[-1], context)

    return read


@pytest.mark.parametrize(
    ("text", "who", "number", "food", "negated"),
    [
        ("Ana brought 3 cakes", (("ana",),), 3, "cake", None),
        ("ok so Ana and Bo actually brought along two pies 🎉", (("ana",), ("bo",)), 2, "pie", None),
        ("I didn't bring one cake.", (("cy",),), 1, "cake", True),
        ("Bo, you brought 4 cakes", (("bo",),), 4, "cake", None),
        ("Ana is here. She brought 4 cakes", (("ana",),), 4, "cake", None),
        ("@dee brought 4 cakes", (("?dee",),), 4, "cake", None),
    ],
)
def test_a_form_that_accounts_for_every_word_gives_its_values(read, text, who, number, food, negated):
    match = read(text)

    assert match.whole
    assert (match["who"], match["number"], match["food"], match["negated"]) == (who, number, food, negated)


def test_a_repeated_slot_keeps_every_value(read):
    assert read("Ana brought 1 2 and 3").every("number") == [1, 2, 3]


def test_words_left_over_make_the_match_partial(read):
    text = "last year Ana brought 3 cakes to the picnic"

    match = read(text)

    assert (match.whole, text[slice(*match.span)]) == (False, "Ana brought 3 cakes")


def test_a_name_that_is_nobodys_matches_nothing(read):
    assert read("Zed brought 3 cakes") is None


def test_a_piece_of_an_endless_sentence_is_never_whole(read):
    assert not read("and so on, " * 200 + "Ana brought 3 cakes").whole
