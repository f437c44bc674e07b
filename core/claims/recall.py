"""Find the earlier statements that may bear on a claim, in the window and then in the archive."""

from collections.abc import Callable, Collection
from itertools import combinations

from core.claims.scene import Scene
from core.ledger.archive import may_decide
from core.ledger.decisions.exchange import statements_at
from core.ledger.decisions.statement import Statement
from core.ledger.said import Said
from core.ledger.topics import DECIDING
from core.text.periods import DAY
from core.text.subjects import stems_for

# These bound the work that one claim can cause.
_MOST_MESSAGES = 6
_NEAR = 100
_SHORT = 60
_MOST_ARCHIVED = 3
_MOST_SEARCHES = 6
_FOLLOWERS = 4
_LONGEST_FOLLOWER = 100
_LONGEST_STATEMENT = 700


def statements_on(
    scene: Scene, nouns: Collection[str], *, also: Collection[str] = (), keep: Callable[[Said], bool] = lambda _: True
) -> list[Statement]:
    """Statements, oldest first, in or just after the messages with most of the nouns.

    `keep` narrows the window's messages, and the terms in `also` the archive's.
    """
    # Far back in a busy channel, only what gives a date or an amount, or decides, is worth a look.
    history = scene.view.history
    history = [*(said for said in history[:-_NEAR] if may_decide(said.topics) and keep(said)), *history[-_NEAR:]]
    hits = _hits(history, nouns) if nouns else {at: 1 for at, said in enumerate(history) if keep(said)}
    best = max(hits.values(), default=0)
    # An update may be worded more briefly than what it replaces, so it needs fewer of the nouns.
    needed = max(1, min(best, len(nouns)) // 2) if len(history) <= _SHORT else max(1, (len(nouns) + 1) // 2)
    fitting = [at for at, count in hits.items() if count >= needed - bool(history[at].topics & DECIDING)]
    ranks: dict[int, tuple[bool, int, int]] = {}
    for position in fitting:
        for at in range(position, min(len(history), position + 1 + _FOLLOWERS)):
            said = history[at]
            is_follower = at > position and len(said.text) <= _LONGEST_FOLLOWER and said.at - history[position].at < DAY
            if keep(said) and (
                at == position
                or (is_follower and ("?" in history[position].text or at == position + 1 or said.topics & DECIDING))
            ):
                ranks[at] = max(
                    ranks.get(at, (False, 0, 0)), (bool(said.topics & DECIDING), hits[position] - (at > position), at)
                )
    found = statements_at(history, sorted(ranks, key=ranks.__getitem__)[-_budget(history) :], scene.people)
    return [*_archived(scene, nouns, also), *found]


def _budget(history: list[Said]) -> int:
    """A short history is read nearly whole, since nothing in it is far from the point."""
    return _MOST_MESSAGES * (3 if len(history) <= _SHORT else 1)


def _hits(history: list[Said], nouns: Collection[str]) -> dict[int, int]:
    """For each message that seems to have any of the nouns, how many. A look at the letters only."""
    texts = [said.text[:_LONGEST_STATEMENT].lower().replace("-", "") for said in history]
    hits: dict[int, int] = {}
    for noun in nouns:
        needles = [stem.removesuffix("y") for stem in stems_for(noun)]
        for at in {at for needle in needles for at, text in enumerate(texts) if needle in text}:
            hits[at] = hits.get(at, 0) + 1
    return hits


def _archived(scene: Scene, nouns: Collection[str], also: Collection[str]) -> list[Statement]:
    oldest = scene.view.oldest
    if oldest is None:
        return []
    pairs = (
        list(combinations(sorted(nouns), 2))
        if len(nouns) > 2
        else [(stem,) for noun in nouns for stem in stems_for(noun)]
    )
    searches = [[*pair, *also] for pair in pairs[:_MOST_SEARCHES]] or [list(also)]
    found = {
        message.id: message
        for terms in searches
        for message in scene.archive.search(terms, before=oldest.id, limit=_MOST_ARCHIVED)
    }
    older = [Said(message, (message.at, 0), unsure=(message.edited_at or 0) > scene.now) for message in found.values()]
    hits = _hits(older, nouns)
    chosen = sorted(range(len(older)), key=lambda at: (hits.get(at, 0), older[at].at))[-_MOST_ARCHIVED:]
    fitting = (older[at] for at in chosen if hits.get(at, 0) * 3 >= len(nouns) * 2)
    kept = (said for said in fitting if not scene.view.is_struck(said.id, said.sender.id))
    return [
        statement
        for said in sorted(kept, key=lambda said: said.at)
        for statement in statements_at([said], [0], scene.people)
    ]
