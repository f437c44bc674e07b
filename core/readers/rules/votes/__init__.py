"""Reading votes: calls, ballots, closings, and claims about them."""

from collections.abc import Iterator

from core.acts.base import Act
from core.acts.votes import NO, YES, Ballot, CloseVote, Doubt, Voted
from core.readers.context import Context
from core.readers.rules.votes import casting
from core.readers.rules.votes.calls import read_call, read_procedure
from core.readers.rules.votes.claims import read_claims
from core.readers.rules.votes.scene import calls_in_view
from core.readers.rules.votes.signs import carried_over


def read(context: Context) -> Iterator[Act]:
    calls = calls_in_view(context)
    claims = read_claims(context, calls)
    procedure = list(read_procedure(context, calls))
    closings = [act for act in procedure if isinstance(act, CloseVote)]
    cast = [] if context.message.poll else casting.read_ballots(context, calls, [*claims, *closings])
    is_sure = any(
        isinstance(act, Ballot) and (act.sure or act.doubt is Doubt.CONDITIONAL) and act.vote != context.message.id
        for act in cast
    )
    call = read_call(context, calls, has_voted=is_sure, has_claimed=any(claim.votes for claim in claims))
    if call and (call.options or not closings):
        yield from (*(claim for claim in claims if claim.votes), call)
        yield from casting.read_callers_ballot(context, call)
        if call.options in ((), (YES, NO)):
            yield from carried_over(context, context.recent)
        else:
            yield from casting.said_before(context, call)
        return
    yield from (*claims, *cast, *procedure)
    claims = [claim for claim in claims if claim.votes]
    is_own = all(isinstance(claim, Voted) and claim.people == ((context.message.sender.id,),) for claim in claims)
    if calls and is_own and not (cast or procedure):
        yield from casting.read_remarks(context, calls)
    yield from casting.read_for_others(context, calls, cast) if calls and not claims else ()
