"""Find the earlier statements that may bear on a claim, in the window and then in the archive."""

from collections.abc import Callable, Collection

from core.claims.scene import Scene
from core.language.subjects import stems_for
from core.ledger.decisions.exchange import statements_at
from core.ledger.decisions.statement import Statement
from core.ledger.said import Said

# These bound the work that one claim can cause.
_MOST_MESSAGES = 12
_MOST_SEARCHES = 4
_FOLLOWERS = 4


def statements_on(
    scene: Scene, nouns: Collection[str], *, also: Collection[str] = (), keep: Callable[[Said], bool] = lambda _: True
) -> list[Statement]:
    """Statements, oldest first, in or just after messages with any of the nouns. `also` narrows the archive's search."""
    history = scene.view.history
    needles = {stem.removesuffix("y") for noun in nouns for stem in stems_for(noun)}
    scored = []
    for position, said in enumerate(history):
        text = said.text[:2000].lower().replace("-", "")
        if hits := sum(needle in text for needle in needles) or not needles:
            scored.append((hits, position))
    near = (
        (hits, at)
        for hits, position in scored
        for at in range(position, min(len(history), position + 1 + _FOLLOWERS))
        if (at == position or len(history[at].text) < 120) and keep(history[at])
    )
    best: dict[int, int] = {}
    for hits, at in near:
        best[at] = max(hits, best.get(at, 0))
    positions = sorted(best, key=lambda at: (best[at], at))[-3 * _MOST_MESSAGES :]
    return [*_archived(scene, nouns, also), *statements_at(history, positions, scene.people)]


def _archived(scene: Scene, nouns: Collection[str], also: Collection[str]) -> list[Statement]:
    oldest = scene.view.oldest
    if oldest is None:
        return []
    searches = [[stem, *also] for noun in sorted(nouns)[:_MOST_SEARCHES] for stem in stems_for(noun)] or [list(also)]
    found = {
        message.id: message
        for terms in searches
        for message in scene.archive.search(terms, before=oldest.id, limit=_MOST_MESSAGES // 2)
    }
    messages = sorted(found.values(), key=lambda message: message.at)[-_MOST_MESSAGES:]
    older = [Said(message, (message.at, 0), unsure=(message.edited_at or 0) > scene.now) for message in messages]
    return [
        statement
        for said in older
        if not scene.view.is_struck(said.id, said.sender.id)
        for statement in statements_at([said], [0], scene.people)
    ]
