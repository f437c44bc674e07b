"""Which of a message's claims of work the operator's checks can settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.acts.work import BUILD, COMPILE, EVERY, LINT, PIPELINE, PUSH, TEST, TOOLS, TYPES, Worked
from core.events import Message
from core.judge import Judge
from core.readers.rules.work import framing
from core.readers.rules.work.claims import claims_in
from core.readers.rules.work.forms import Named
from core.text.tokens import tokenise
from core.witnesses.record import NO_CHANNEL
from core.work.checks import Check, Repository

_USUAL = {"test": TEST, "tests": TEST, "lint": LINT, "build": BUILD, "typecheck": TYPES, "types": TYPES, "ci": PIPELINE}
_CHAINING = frozenset(";&|\n")


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkClaim:
    span: tuple[int, int]
    check: str
    commit: str | None = None  # as it was written, which may be a hash's start
    branch: str | None = None
    mentioned: str | None = None  # a commit that the message names apart from the claim
    is_pipeline: bool = False  # it is about a service that we do not see, and the tests only stand in for it
    is_elsewhere: bool = False  # it may be about code that is not on the branch, or about some tests only

    @property
    def target(self) -> tuple[object, ...]:
        return self.check, self.commit, self.branch, self.mentioned, self.is_pipeline


def work_claims(
    message: Message, repository: Repository, *, after: Sequence[str] = (), is_local: bool = False
) -> list[WorkClaim]:
    """The first claim on each check. `after` is what was said just before, which may be of a pull request.

    With `is_local`, the speaker's own tools show edits that were not pushed.
    """
    claims: dict[str, WorkClaim] = {}
    for claim in claims_in(Judge(NO_CHANNEL).context(message), _names(repository.checks)):
        mentioned = [] if claim.commit else framing.commits_in(message.text)
        is_unshared = not (claim.commit or claim.branch) and (is_local or framing.any_is_elsewhere(after))
        for name in _checks_for(claim, repository.checks):
            claims[name] = claims.get(name) or WorkClaim(
                span=claim.span,
                check=name,
                commit=claim.commit,
                branch=claim.branch,
                mentioned=mentioned[-1] if mentioned else None,
                is_pipeline=claim.check == PIPELINE and name != PIPELINE,
                is_elsewhere=claim.off_branch or is_unshared,
            )
    return list(claims.values())


def _checks_for(claim: Worked, checks: Sequence[Check]) -> list[str]:
    if claim.check == PUSH:
        return [PUSH] if claim.commit and claim.branch and not claim.off_branch else []
    if claim.check == EVERY:
        return [check.name for check in checks if claim.whole]
    if claim.tool and TOOLS[claim.tool][1]:
        # In a chain of commands, the failure may be another tool's.
        simple = (check for check in checks if _CHAINING.isdisjoint(check.run))
        fitting = [check for check in simple if claim.tool in check.run.replace("/", " ").split()]
        return [check.name for check in fitting if _USUAL.get(check.name, claim.check) == claim.check][:1]
    for wanted in (claim.check, {PIPELINE: TEST, COMPILE: BUILD}.get(claim.check, claim.check)):
        named = (check for check in checks if wanted in (check.name, _USUAL.get(check.name)))
        if found := next((check for check in named if claim.tool in check.run), None):
            return [found.name]
    return []


@lru_cache(maxsize=256)
def _names(checks: tuple[Check, ...]) -> Named:
    named = []
    for check in checks:
        own = () if check.name in _USUAL else (check.name, check.name.replace("_", " ").replace("-", " "))
        spelt = (
            " ".join(token.word for token in tokenise(name) if token.is_wordlike) for name in (*own, *check.called)
        )
        names = [name.removeprefix("the ") for name in spelt if name]
        named += [(check.name, ",".join(f"{name}, {name} check|checks|tests|suite" for name in names))] * bool(names)
    return tuple(named)
