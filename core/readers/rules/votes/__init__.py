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
    calls, own_id = calls_in_view(context), context.message.id
    claims, procedure = read_claims(context, calls), list(read_procedure(context, calls))
    placed = claims and [claim for claim in claims if claim.votes]
    closings = procedure and [act for act in procedure if isinstance(act, CloseVote)]
    cast = [] if context.message.poll else casting.read_ballots(context, calls, [*claims, *closings])
    has_voted = bool(cast) and any(
        isinstance(act, Ballot) and (act.sure or act.doubt is Doubt.CONDITIONAL) and act.vote != own_id for act in cast
    )
    call = read_call(context, calls, has_voted=has_voted, has_claimed=bool(placed))
    if call and (call.options or not closings):
        yield from (*placed, call, *casting.read_callers_ballot(context, call))
        is_motion = call.options in ((), (YES, NO))
        yield from carried_over(context, context.recent) if is_motion else casting.said_before(context, call)
        return
    yield from (*claims, *cast, *procedure)
    own = ((context.message.sender.id,),)
    if calls and not (cast or procedure) and all(isinstance(each, Voted) and each.people == own for each in placed):
        yield from casting.read_remarks(context, calls)
    yield from casting.read_for_others(context, calls, cast) if calls and not placed else ()
