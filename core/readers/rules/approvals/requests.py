"""Requests for a go-ahead, and orders that carry one."""

from core.acts.approvals import Approve, AskApproval
from core.acts.base import Act
from core.acts.votes import NO, YES, OpenVote
from core.readers.context import Context
from core.text.mood import has_question_mark
from core.text.phrases import Phrases, words_in
from core.text.sentences import Clause, Sentence, sentences_of
from core.text.sieve import Sieve
from core.text.tokens import Shape

_TRIGGERS = words_in("approval approve approved permission sign signoff authorisation authorization ahead requesting")
_ASKS = Phrases("""
    ok|good|safe|clear|cleared|alright|fine|ready to, ok|alright|fine if i|we, ok for me to, can|may|should|shall i|we,
    can|may|should|shall i|we go ahead and, is it ok|fine|alright|safe to, is it ok|fine|alright if i|we,
    am|are i|we ok|good|clear|cleared to, are you ok|fine|happy with, are you ok|fine|happy with me,
    are you ok|fine|happy if i|we, are you happy for me to, do you want me to, want me to, do|will you approve, approve,
    can|could you approve|authorise|authorize, can|could you sign off on, permission|approval to, go ahead with|and,
    can|could i get approval|sign-off|permission to|for|on, do i have your approval|permission|go-ahead to,
    proceed with, any chance you could approve, are you good with, are you good with me,
    is it ok|fine|alright for me to, can|could i get a|your go|go-ahead|ok to|for|on, do i have the go-ahead to|for,
    do i have the green light to|for, can|could you ok|greenlight, am i allowed|authorised|authorized to
""")
_REQUESTS = Phrases("""
    requesting|need|seeking approval|permission|sign-off|authorisation|authorization to|for|on, please approve,
    requesting|need your|an|a approval|go|go-ahead|ok|sign-off to|for|on, approval needed|requested|required to|for,
    i need approval|permission|sign-off to|for|on, i need your|an|a approval|go|go-ahead|ok|sign-off to|for|on,
    approval request :, approval needed|requested|required :, please sign off on, permission to
""")
# These ask about what the sentence before them says.
_ASKS_BACK = Phrases("""
    ok, go, approve, approved, proceed, go ahead, good to go, ok to go|proceed, ok to go ahead, sound|sounds good,
    ok with|by you, is that ok|fine|alright, that ok, can|may|should|shall i|we proceed, do|can you approve, confirm,
    can|may|should|shall i|we go ahead, please approve|confirm, do i have your approval|permission|go-ahead|ok,
    can|could i get approval|sign-off, can|could i get a|your go|go-ahead|ok|sign-off|approval, ok to continue,
    all good, yes or no, yes / no, y / n
""")
_PLANS = Phrases("""
    i|we 'd|would like to, i|we want|plan|propose|intend|need to, i am|'m ready|about|planning|going to, i|we will,
    ready|about|planning|proposing to, plan|proposal :, plan is to, the|my plan is to
""")
_CALLS = Phrases("vote|poll|motion|proposal :, vote on, motion to, lets vote :, lets vote on, quick vote :")
_GRANTS = Phrases("""
    you are approved|cleared|authorised|authorized|clear|good to, you have my approval|permission|go-ahead|ok to,
    go ahead and, please go ahead and, i approve, approved :, approved to
""")
_GRANTED = Phrases("you have my approval|permission|go-ahead|ok, approved, this|that is approved, consider it approved")
_ALONE = Sieve(Phrases.of(_ASKS, _REQUESTS, _GRANTS).required, unparsed=True)  # what needs no other sentence
_GREETINGS = words_in("hi hey hello so team all also")
_HEDGES = words_in("or if unless once when after until but provided assuming instead either whether maybe")
# Elsewhere in the message, these change what a yes would mean.
_RESERVATIONS = Phrases("only, dry run, dry-run, i mean, not now|today|yet, if you object|disagree")
_ANY_ONE = words_in("or either any anyone one")
_ASKED_OF_SEVERAL = words_in("both two three 2 3")
_APPROVALS = words_in("you approvals approvers sign-offs signoffs reviewers people approve")


def read_request(context: Context) -> list[Act]:
    vote = next((act for act in context.acts if isinstance(act, OpenVote)), None)
    is_called = vote is not None and not vote.informal and vote.options == (YES, NO) and not vote.proposal
    if not (is_called or "?" in context.text or not _TRIGGERS.isdisjoint(context.words)):
        return []
    if not is_called and len(sentences_of(context.text)) == 1 and not _ALONE.passing(context.words):
        return []
    sentences = [_body(sentence, context) for sentence in sentences_of(context.text)]
    sentences = [sentence for sentence in sentences if sentence.words]
    if matter := _granted(sentences):
        span, sure = matter.span(), _HEDGES.isdisjoint(matter.words)
        return [AskApproval(span=span, sure=sure), Approve(span=span, sure=sure, request=context.message.id)]
    asked = [matter for position in range(len(sentences)) if (matter := _asked(sentences, position, is_called))]
    if not asked:
        return []
    questions = [each for each in sentences if has_question_mark(each.sentence) and not _is_all(_ASKS_BACK, each)]
    is_plain = len({each.span() for each in asked}) == 1 and len(questions) <= 1
    others = (each.words for each in sentences if each.sentence is not asked[0].sentence)
    is_plain = is_plain and not any(map(_RESERVATIONS.occur_in, others))
    sure = is_plain and {"or", "either", "whether"}.isdisjoint(asked[0].words) and not asked[0].tokens[0].quoted
    return [AskApproval(span=asked[0].span(), sure=sure, needed=_needed(sentences))]


def _body(sentence: Sentence, context: Context) -> Clause:
    """Without the greetings and names at its start, or the mentions at its end."""
    tokens, start, end = sentence.tokens, 0, len(sentence.tokens)
    while start < end:
        name = context.names.name_at(tokens, start)
        if name and (tokens[start].shape is Shape.MENTION or sentence.words[name.end : name.end + 1] in ([","], [":"])):
            start = name.end + (sentence.words[name.end : name.end + 1] in (["and"], ["or"]))
        elif tokens[start].word in _GREETINGS or tokens[start].shape is Shape.MENTION or not tokens[start].is_wordlike:
            start += 1
        else:
            break
    while start < end and (tokens[end - 1].shape in (Shape.MENTION, Shape.EMOJI) or tokens[end - 1].word in "?.!,"):
        end -= 1
    return sentence.part(start, end)


def _asked(sentences: list[Clause], position: int, is_called: bool) -> Clause | None:
    body = sentences[position]
    is_question = has_question_mark(body.sentence)
    if _is_all(_ASKS_BACK, body):
        plans = [plan for earlier in sentences[:position] if (plan := _after(_PLANS, earlier))]
        return plans[0] if len(plans) == 1 and (is_question or body.words[0] == "please") else None
    if is_called and (called := _after(_CALLS, body)):
        called = called.part(0, len(called.words) - _ASKS_BACK.length_before(called.words, len(called.words)))
        return _after(_ASKS, called) or called
    # "Tests are green, ok to merge?"
    for clause in body.sentence.clauses:
        rest = body.part(max(0, clause.offset - body.offset))
        rest = rest.part(next((at for at, token in enumerate(rest.tokens) if token.shape is not Shape.MENTION), 0))
        if matter := _after(_REQUESTS, rest) or (_after(_ASKS, rest) if is_question else None):
            return matter if _HEDGES.isdisjoint(matter.before) else None
    return body if is_question and (position and len(body.words) <= 2 and body.word(1) in ("", "it", "now")) else None


def _granted(sentences: list[Clause]) -> Clause | None:
    """ "You are approved to drop the table", or an order and then "You have my approval", and nothing else."""
    if any(
        has_question_mark(each.sentence) or each.tokens[0].quoted or len(each.sentence.clauses) > 2
        for each in sentences
    ):
        return None
    if len(sentences) == 2 and sentences[0].words[0] == "please" and _is_all(_GRANTED, sentences[1]):
        matter: Clause | None = sentences[0].part(1)
    else:
        matter = _after(_GRANTS, sentences[0]) if len(sentences) == 1 else None
    return (
        matter
        if matter and matter.words and all(token.is_wordlike or token.word in "$€£%" for token in matter.tokens)
        else None
    )


def _after(phrases: Phrases, clause: Clause) -> Clause | None:
    length = phrases.length_at(clause.words, 0)
    rest = clause.part(length) if length else None
    return rest if rest and rest.words else None


def _is_all(phrases: Phrases, clause: Clause) -> bool:
    return phrases.length_at(clause.words, 0) == len(clause.words)


def _needed(sentences: list[Clause]) -> int:
    tokens = [token for each in sentences for token in each.sentence.tokens]
    words = [token.word for token in tokens]
    for position, word in enumerate(words):
        if word in _ASKED_OF_SEVERAL and not _APPROVALS.isdisjoint(words[max(0, position - 1) : position + 3]):
            return int(tokens[position].number or 2)
    asked = {token.word for token in tokens if token.shape is Shape.MENTION}
    return max(1, len(asked)) if _ANY_ONE.isdisjoint(words) else 1
