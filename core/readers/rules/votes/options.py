"""The slots of the grammars of votes: words that name an option, a subject or a round of the scene's vote."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from core.acts.votes import ABSTAIN, NO, PERSON_MARK, YES, option_for
from core.readers.rules import slots
from core.readers.rules.grammar import Form, Grammar
from core.readers.rules.votes.choices import marked_options
from core.readers.rules.votes.scene import Call, Scene
from core.text.mood import AUXILIARIES, NEGATIONS
from core.text.periods import WEEKDAYS, time_positions
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause
from core.text.sounds import is_like, sound_of
from core.text.subjects import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, is_akin, is_content, term_of, terms_for
from core.text.tokens import Shape, Token, tokenise

SIDES = {
    YES: Phrases("""
        yes|yess|yeses|yea|yeas|yay|yays|aye|ayes|+1|+1s|plus-ones|approve|approves|approving|approval|approvals|for,
        accept|accepts|accepting|upvotes, in favour|support, in the affirmative, thumbs|thumb up, plus one,
        :+1:|:white_check_mark:|:heavy_check_mark:|:heavy_plus_sign:
    """),
    NO: Phrases("""
        no|noo|nooo|noes|nos|nay|nays|-1|-1s|reject|rejects|rejecting|rejection|rejections|against|opposed|oppose,
        downvotes, thumbs|thumb down, minus one, not in favour, :-1:|:x:
    """),
    ABSTAIN: Phrases("abstain|abstains|abstaining|abstention|abstentions|abstained|+0|-0"),
}
VOTE_NOUNS = words_in("vote votes poll ballot ballots motion election tally revote runoff referendum")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
LATEST, EVERY = -1, 0  # in place of a round's number

_GENERAL = terms_for(
    "vote voting poll ballot motion proposal election nomination resolution amendment rule thing idea change question "
    "plan option record end total new proposed"
)
_DOINGS = terms_for("rise increase hike move switch swap price policy scheme suggestion")
_BEFORE_MARKERS = words_in("option choice number plan variant design proposal")
_TAILS = Phrases("""
    if|unless|provided|and|so|which|yet|then|with|without|alongside|along|when|after|based|despite|like|instead|rather,
    over|early|right|as|same|until|due|not|even, in lockstep|line, the same|moment|instant, for being|the same,
    to protect|save|avoid, on the basis, i, we, he, she, they, lets, idk, w
""")
_STOPPING = terms_for("drop stop ban remove kill cancel end disable reject revert skip block")
_NOISE = re.compile(r"[a-z]*([a-z])\1\1[a-z]*|(h[aeo])+h?|fwiw|ngl|fr|yay|woo|omg|idc|ez|fyi|x+|bro|dude|dawg")
_FLOURISHES = Phrases("for|per|until|cos|coz|cuz|its, or i, just to|for")
_LONGEST_PHRASE = 7
_LONGEST_QUESTION = 600
_SHORTEST_MISSPELT = 5
_SOUNDS_ALIKE = 0.7


@lru_cache(maxsize=2048)
def _terms_in(label: str) -> frozenset[str]:
    return frozenset(_term(token) for token in tokenise(label) if token.is_wordlike)


def _term(token: Token) -> str:
    if token.word in WEEKDAYS:
        return f"weekday {WEEKDAYS[token.word]}"
    if token.number is not None and token.shape is not Shape.SIGNED:
        return f"{token.number:g}"
    return "weekday 5" if token.word == "sat" else "weekday 6" if token.word == "sun" else term_of(token.word)


def named(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """An option other than yes and no, as all the options that the words may mean."""
    call, start = scene.call, at + (clause.words[at] == "the" and at + 1 < len(clause.words))
    if call is None:
        ends = (end for end in _phrase_ends(clause, start) if clause.word(end) not in (":", "|"))
        yield from ((end, (clause.text(start, end),)) for end in ends if VOTE_NOUNS.isdisjoint(clause.words[at:end]))
        return
    labels = [option for option in call.options if option not in (YES, NO) and not option.startswith(PERSON_MARK)]
    found = [*_by_words(clause, start, labels), *_by_marker(clause, start, call)]
    for end, options in found:
        # "The blue one" and, in a vote on the cover, "the blue cover".
        noun = term_of(clause.word(end))
        if noun in ("one", "option") or (noun in call.terms and not any(noun in _terms_in(each) for each in labels)):
            yield end + 1, options
        yield end, options
    if not found and (not call.act.options or call.act.any_person or labels):
        for end, who in (
            slots.person(clause, at, scene) if clause.words[at] not in ("i", "me") or (call.is_election and at) else ()
        ):
            names = [_terms_in(scene.record.person(person_id).name) for person_id in who]
            listed = tuple(label for label in labels if any(_terms_in(label) <= name for name in names))
            if listed or not call.act.options:
                found.append((end, listed or tuple(map(option_for, who))))
                yield found[-1]
    if not found and (alike := _by_sound(clause.tokens[start], labels, scene)):
        yield start + 1, alike


def _by_words(clause: Clause, start: int, labels: Sequence[str]) -> list[tuple[int, tuple[str, ...]]]:
    """Each run of words that are all in one label, longest first."""
    found, said, has_content = [], set[str](), False
    for end, token in enumerate(clause.tokens[start : start + 2 * _LONGEST_PHRASE], start + 1):
        if token.word in ("the", "a", "/", "-", "$", "£", "€") and said:
            continue
        if token.shape is not Shape.MARK:
            said.add(_term(token))
        fitting = [label for label in labels if said <= _terms_in(label)]
        if not fitting or (not token.is_wordlike and token.word not in "$£€"):
            break
        has_content = has_content or is_content(token) or (token.word == "wait" and clause.after[:1] != [","])
        exact = [label for label in fitting if said == _terms_in(label)]
        # To leave out the "no" of "no retries" is not to choose it.
        fitting = exact or [label for label in fitting if has_content and NEGATIONS.isdisjoint(_terms_in(label) - said)]
        if len(fitting) == 1 and token.is_wordlike:
            found.append((end, tuple(fitting)))
    return found[::-1]


def _by_marker(clause: Clause, start: int, call: Call) -> Iterator[tuple[int, tuple[str, ...]]]:
    """By its letter, its number or its emoji."""
    options = call.act.options
    if clause.words[start].strip(":") in call.act.emoji and clause.tokens[start].shape is Shape.EMOJI:
        yield start + 1, (options[call.act.emoji.index(clause.words[start].strip(":"))],)
    is_introduced = clause.words[start] in _BEFORE_MARKERS and start + 1 < len(clause.words)
    token = clause.tokens[start + is_introduced]
    word = f"{token.number:g}" if token.shape is Shape.NUMBER else token.word.removeprefix("#")
    if YES in options or len(word) > 2:
        return
    markers = [marker for marker, _ in marked_options(call.turn.message.text)]
    if len(markers) != len(options):
        is_numbered = is_introduced or call.act.emoji[:1] == ("one",) or call.turn.message.poll
        markers = [str(number + 1) for number in range(len(options))] if is_numbered else []
    if word in markers:
        option, end = options[markers.index(word)], start + is_introduced + 1
        yield from ((last, (option,)) for last, _ in _by_words(clause, end, [option]))
        yield end, (option,)


def _by_sound(token: Token, labels: Sequence[str], scene: Scene) -> tuple[str, ...]:
    """A word that was cut short or misspelt, or misheard here or in the call."""
    if len(token.word) < _SHORTEST_MISSPELT or not token.word.isalpha() or token.word in FUNCTION_WORDS:
        return ()
    by_ear = token.capital and (scene.message.spoken or (scene.call is not None and scene.call.turn.message.spoken))
    alike = tuple(label for label in labels if any(_is_alike(token.word, word, by_ear) for word in _words(label)))
    return alike if len(alike) == 1 else ()


@lru_cache(maxsize=4096)
def _is_alike(one: str, other: str, by_ear: bool) -> bool:
    sounds = sound_of(one), sound_of(other)
    if (is_same := sounds[0] == sounds[1] or other.startswith(one)) or not by_ear:
        return is_same
    ours, theirs = (sound.translate(str.maketrans("bdgv", "ptkf")) for sound in sounds)
    return is_like(one, other) or (one[0] == other[0] and SequenceMatcher(None, ours, theirs).ratio() >= _SOUNDS_ALIKE)


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]{4,}", label.lower())


def side(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yes or no in a motion, or an abstention in any vote."""
    for option, phrases in SIDES.items():
        length = phrases.length_at(clause.words, at)
        if clause.words[at] == "for" and clause.word(at + 1) in DETERMINERS - {"this", "that"}:
            return
        if length and (option == ABSTAIN or scene.call is None or scene.call.may_be_motion):
            yield at + length, (option,)


def option(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    if clause.words[at] != "for" or at + 1 == len(clause.words) or scene.call is not None:
        yield from side(clause, at, scene)
    yield from named(clause, at, scene)


def write_in(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """An option or, where the call names none, a few words that make a new one."""
    known = list(option(clause, at, scene))
    yield from known
    if known or scene.call is None or scene.call.act.options:
        return
    start = at + (clause.words[at] == "the")
    for end in _phrase_ends(clause, start):
        tokens = clause.tokens[start:end]
        is_name = all(token.capital or token.shape is Shape.MENTION for token in tokens)
        is_name = is_name or (len(tokens) == 1 and end == len(clause.words) and "vote" in clause.words[at - 2 : at])
        is_verb = tokens[0].word.endswith(("ing", "ed")) and clause.word(at - 1) in ("is", "was")
        if (is_name or not (scene.call.is_election or is_verb)) and not scene.names.names_in(tokens):
            yield end, (clause.text(start, end),)


def _phrase_ends(clause: Clause, start: int) -> range:
    end = start
    while end < min(len(clause.words), start + 4) and is_content(clause.tokens[end]) and clause.words[end] != "today":
        end += 1
    return range(end, start, -1)


def topic(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, frozenset[str]]]:
    """Words that all point at the vote, as the terms that they share with its call."""
    shared, found = set[str](), []
    asked = scene.call.turn.message.text[:_LONGEST_QUESTION] if scene.call else ""
    for end, token in enumerate(clause.tokens[at : at + _LONGEST_PHRASE], at + 1):
        term = term_of(token.word)
        if token.word in ("it", "this", "that", "one") or (
            term in _GENERAL and not (scene.call and term in scene.call.terms)
        ):
            found.append((end, frozenset(shared)))
        elif is_content(token) and (scene.call is None or is_akin(term, scene.call.terms)):
            shared.add(term)
            found.append((end, frozenset(shared)))
        elif shared and is_content(token) and (term in _DOINGS or term in _terms_in(asked)):
            found.append((end, frozenset(shared)))
        elif (token.word not in DETERMINERS and token.word not in _JOINING) or (
            token.word in ("my", "your", "his", "her", "their") and scene.call
        ):
            break
    return reversed(found)


_JOINING = words_in("'s of to on for in at from with up out off back down going $ £ € -")


def is_turned(call: Call, said: frozenset[str]) -> bool:
    """Whether to be for those terms may be to vote no: "for Node 18", where the motion is to drop it."""
    words = [token.word for token in tokenise(call.turn.words(call.act.span)[:_LONGEST_QUESTION])]
    turns = (at for at, word in enumerate(words) if word in ("no", "not") or term_of(word) in _STOPPING - said)
    return any(
        not said.isdisjoint(map(term_of, words[at + 1 : at + 6])) for at in turns if words[at - 1] not in ("/", "or")
    )


def round_(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, int]]:
    """ "Day 2", "the first round", "the runoff", "both times"."""
    at += clause.words[at] == "the"
    first, second = clause.word(at), clause.word(at + 1)
    if first in ("day", "round") and second and clause.tokens[at + 1].shape is Shape.NUMBER:
        if number := int(clause.tokens[at + 1].number or 0):
            yield at + 2, number
    elif first in ("revote", "runoff", "rerun"):
        yield at + 1, LATEST
    elif second in ("round", "vote", "ballot", "day", "time") and first in (*ORDINALS, "original"):
        yield at + 2, ORDINALS.index(first) + 1 if first in ORDINALS else 1
    elif second == "round" and first in ("this", "last", "final"):
        yield at + 2, LATEST if first != "last" else EVERY
    elif first in ("both", "all") and second in ("rounds", "times", "votes", "days"):
        yield at + 2, EVERY


def when(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, list[str]]]:
    if clause.words[at] in ("todays", "yesterdays"):
        yield at + 1, [clause.words[at][:-1]]
    positions, end = time_positions(clause.words), at
    while end in positions:
        end += 1
    if end > at:
        yield end + (clause.word(end) == "'s"), clause.words[at:end]


def tail(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, list[str]]]:
    """The rest of the clause, where it only adds how or why: "without a word", "along with Bo"."""
    # In a game every vote is on one question, so only a time or a place could point at another.
    is_game = scene.call is not None and scene.call.round is not None and scene.call.is_open_election
    is_adjunct = clause.words[at] in PREPOSITIONS or clause.words[at].endswith(("ly", "self"))
    if _TAILS.length_at(clause.words, at) or (
        is_game and is_adjunct and not {"game", "round"} & set(clause.words[at:])
    ):
        yield len(clause.words), clause.words[at:]


def noise(clause: Clause, at: int, _scene: Scene) -> list[tuple[int, None]]:
    return [(at + 1, None)] if _NOISE.fullmatch(clause.words[at]) else []


def flourish(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, list[str]]]:
    """A few last words that say nothing of the option before them: "Redis for the speed", but not "Redis crashed"."""
    words = [word for word in clause.words[at:] if word.isalnum() and word != "please"]
    is_echo = len(words) == 1 and scene.call and term_of(words[0]) in scene.call.terms  # "yes keep"
    is_short = is_echo or (_FLOURISHES.length_at(words, 0) and len(words) <= 5)
    rivals = (each for place in range(at, len(clause.words)) for each in named(clause, place, scene))
    if is_short and (NEGATIONS | AUXILIARIES).isdisjoint(words) and not any(rivals):
        yield len(clause.words), words


def offered(clause: Clause, at: int, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Words of a call in which no list of options was found."""
    known = scene.call.terms if scene.call and not (scene.call.act.options or scene.call.is_election) else frozenset()
    ends = (end for end in _phrase_ends(clause, at) if known.issuperset(map(term_of, clause.words[at:end])))
    return ((end, (clause.text(at, end),)) for end in ends)


def word(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, str]]:
    yield at + 1, clause.words[at]


def rest(clause: Clause, at: int, _scene: Scene) -> Iterator[tuple[int, list[str]]]:
    yield len(clause.words), clause.words[at:]


SLOTS: dict[str, Any] = {
    **slots.SLOTS,
    **{
        each.__name__.rstrip("_"): each
        for each in (named, side, option, write_in, topic, round_, when, tail, noise, flourish, offered, word, rest)
    },
}
FILLERS = words_in(
    ": | = ( actually really just also too still now already definitely obviously clearly literally indeed officially "
    "currently personally honestly again anyway though tho obv lol haha btw myself then finally ultimately um uh "
    "tbh tbf imo ofc def mate lads guys folks lmao er erm ooh even respectfully"
)


def grammar_of(listing: str, /, parts: dict[str, str], fillers: frozenset[str] = FILLERS, **slots: Any) -> Grammar:
    """One form to a line. A line that is indented further goes on with the one before."""
    forms = map(Form, re.split(r"\n    (?! )", listing.strip()))
    return Grammar(*forms, slots={**SLOTS, **slots}, parts=parts, fillers=fillers)
