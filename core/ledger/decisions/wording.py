"""The ways in which people decide, update and recall, as named lists."""

from core.text.phrases import Phrases, words_in
from core.text.subjects import term_of, terms_for

# At the head of a sentence, these make a decision.
DECIDING = Phrases("""
    decided, decision, agreed, #agreed, #decision, settled, confirmed, locked, locking, final, resolved, approved, done,
    deal, it|that 's|is final|settled|decided|official|agreed|locked|confirmed, official|officially, booked, assignment,
    ruling, final call, we are going|sticking with, we will go with, going with, go with,
    we have|just decided|agreed|chosen|picked|settled, we have just, verdict, outcome, conclusion, new rule|policy,
    effective, from now on, announcement, sold, calling it
""")
DECIDED = Phrases("""
    is|are|'s|been confirmed|booked|final|approved|settled|decided|locked|official, from now on, going forward,
    go for it, lets do that|it, it is|'s yours, they are yours, am approving, i approve
""")
SEALING = Phrases("it is, then, approved, confirmed, booked, decided, locked in, wins")
# These change a value where they have a direction: "moved to", "pushed back".
MOVING = Phrases("""
    moved|moving|moves|move, pushed|pushing|pushes|push, postponed|postponing|postpone, rescheduled|rescheduling,
    delayed, switched|switching|switch, changed|changing|change|changes, bumped|bumping|bump, raised|raising|raise,
    lowered|lowering, extended|extending|extend, slipped|slips|slipping, shifted|shifting,
    brought|bringing|pulled|pulling, reduced|reducing, increased|increasing, goes|going|gone|went up|down,
    dropped|drops|dropping|cut|cutting, takes|taking|took over, reassigned|reassigning, handing|handed,
    swapped|swapping, updated, revised, trimmed|trimming, shortened|shortening
""")
UPDATED = Phrases("""
    now, instead, after all, no longer, make that|it, actually, takes|taking|took over,
    new date|time|deadline|plan|budget|limit|cap|owner|venue|target|price
""")
CHANGE_NOTICE = Phrases("""
    update, correction, change|changed|changes, scratch that, new plan, actually, revised, amendment, bad news,
    second thoughts, my mistake|bad
""")
UNSETTLING = Phrases(
    "postponed, cancelled|canceled, on hold, tbd|tbc, up in the air, is off, revisit|rethink, reopen|reopening"
)
RECALLING = Phrases("""
    we|team|everyone|group|committee|board|leadership|management|client|all|had|already|was|were
    agreed|decided|settled|chose|picked|selected|landed|locked,
    we|team|had|all said|set|went|voted|confirmed|approved|opted|committed|promised,
    as|like agreed|decided|discussed|planned|announced|confirmed|settled, the|current agreed|chosen|selected,
    our decision, we first|originally|initially said|agreed|decided|picked|planned, we|was established,
    per the|our plan|decision|agreement|policy, per the|our plan|decision|agreement|policy|rule|agreed|new|research,
    we planned, came out of, the plan|decision|agreement|deal was|is, our plan|decision|agreement was|is,
    what we agreed|decided
""")
AS_AGREED = Phrases("""
    as|like agreed|decided|discussed|planned|announced|confirmed|settled,
    as|like we agreed|decided|discussed|planned|said, per the|our|last, the agreed|chosen|selected, as was established,
    as we established
""")
# Before a day, these say when the deciding was done.
DECIDED_ON = Phrases("""
    decided|agreed|said|settled|discussed that|this|it, decided|agreed|said|settled|discussed that|this|it on,
    decision|meeting|call on|from, as|like agreed|decided|discussed|planned on, as|like agreed|decided|discussed|planned
""")
PASSING_ON = Phrases("says, wrote that, say that, told|telling them|him|her|everyone")
_ADDRESSING = words_in("the my our a")
DAY_PARTS = words_in("morning afternoon evening night noon eod cob midnight lunchtime")
REMINDING = Phrases("""
    reminder, reminded, remember, do not forget, recap|recapping, to confirm, for the record, as you know, recall, iirc
""")
FORMERLY = Phrases(
    "originally|original, initially, at first, first had|said|agreed|picked|planned, used to, previously, old"
)
ASSENTING = Phrases("""
    agreed|agree, accepted, +1, yes|yep|yeah|yup, ok, sure, works, sounds good|great|right|fine, perfect, fine, good,
    great, deal, done, confirmed, approved, lets do|go, love it, go ahead|for, do it, concur, no objection|objections,
    settled, :+1:, lgtm, cool
""")
DISSENTING = Phrases("no, not, nope, nah, but, rather, -1, instead, too, clash|clashes, how|what about")
OWNING = Phrases("""
    owns|own|owner|owning|owned, in charge, responsible, leads|lead|leading|led, runs|running|run,
    handles|handling|handle, assigned, handing|handed|reassigned|reassigning, takes|taking|took over, is|'s on call,
    will take|do, is|am|'s taking|doing, is|are|stays|stay|sits with, takes, 's job|responsibility, point person,
    on point, dri, covers|covering,    goes|go|went to, drives|driving, looks|looking after
""")
ROLES = terms_for(
    "host contact manager chair captain organiser organise judge reviewer scribe presenter treasurer primary backup "
    "oncall duty facilitator moderator"
)
# Things that have one value at a time, whatever word it is: "the colour is teal".
ATTRIBUTES = terms_for(
    "colour font metric name theme cause venue vendor format language licence topic slogan logo location supplier "
    "provider tool framework database platform priority title codename region model flavour charity destination "
    "caterer code tagline currency hashtag"
)
# Things that change by themselves, which an older message can never contradict.
FLEETING = Phrases("""
    currently, current, so far, still, right now, at the moment, already, down to, are|is up to, left, remaining, usage,
    balance, spent, spend, used, consumed, coverage, latency, progress, queue, observed, eta,
    expect|expected|estimate|estimated, backlog, this morning, today, temperature, score|scores, uptime, sold, raised,
    open bugs|issues|tickets|prs|alerts, signups, count, total, average, default is|value, by default, took, shows
""")
GRANTING = Phrases("will, off, number, use, assume, each|every, have|has to, must, effective, starting, only")
ADDING = Phrases(
    "also, too, another, extra, additional, as well, a second, again, plus, optional, alternative, one-off"
)

# Words that frame a statement, and are no part of its subject.
FRAMING = terms_for(
    "agree agreed decide decided decision settle settled chose choose chosen pick select landed lock said say set "
    "went go voted confirm fix book schedule assign assignment opt commit promise discuss plan announce agreement "
    "deal remind reminder remember forget recap record recall final official officially resolved move push postpone "
    "reschedule delay switch change bump raise lower extend slip shift forward reduce increase update correction "
    "revise new happen hold held take place use using run make made date time day sharp whole original originally "
    "initially heads note psa quick friendly separately effective effect according supposed meant last stay come land "
    "give put look plan firm hard goes came gave number total earliest latest propose suggest recommend establish "
    "note"
)
# What a value is to its subject. Values of different aspects never contradict each other.
_ASPECTS = {
    "start": "start open launch arrive out",
    "end": "end close due shut expire stop away cutoff lift",
    "limit": "limit budget allowance ceiling most",
    "minimum": "minimum least floor",
    "target": "target",
    "cost": "cost fee charge",
    "length": "duration long length lasts",
}
ASPECTS = {term_of(word): aspect for aspect, listing in _ASPECTS.items() for word in listing.split()}
POLICY = terms_for(
    "limit budget allowance minimum target threshold pool prize fee cost rate discount quota deposit dues keep tax "
    "duration window need require policy rule release code stipend bonus size length lasts period free seat "
    "capacity rent subs quorum timeout sla freeze ticket entry split share commission notice"
)
# A negative word, and the word whose denial it is.
_OPPOSITES = {
    "approve": "reject veto deny decline refuse unapproved",
    "include": "exclude cut drop dropped remove descoped omit",
    "allow": "ban banned forbid forbidden prohibit disallow",
    "require": "optional",
    "ready": "unfinished incomplete",
    "safe": "unsafe",
    "pass": "fail",
    "correct": "wrong incorrect",
    "available": "unavailable",
    "compatible": "incompatible",
    "refundable": "non-refundable",
    "enable": "disable",
    "exceed": "undershoot",
    "agree": "disagree object",
    "confirm": "unconfirmed",
}
OPPOSITES = {term_of(word): term_of(positive) for positive, listing in _OPPOSITES.items() for word in listing.split()}
_ALIKE = {
    "approve": "cleared accepted granted favour okayed greenlit greenlight authorise authorize authorised authorized",
    "ready": "done finished complete completed",
    "allow": "invited welcome permit permitted",
    "require": "mandatory compulsory need needed",
    "include": "scope stays",
}
ALIKE = {word: term_of(meaning) for meaning, listing in _ALIKE.items() for word in listing.split()}
CONVERSES = [
    frozenset(pair.split("/"))
    for pair in words_in(
        "faster/slower higher/lower cheaper/dearer bigger/smaller larger/smaller longer/shorter better/worse "
        "increased/decreased increase/decrease rose/fell"
    )
]
STANCES = frozenset(OPPOSITES.values())
APPROVE = term_of("approve")
SIGNING_OFF = Phrases(
    "sign|signed|signing|signs off, sign-off, go ahead, go-ahead, green light, lgtm, good to go|merge|ship"
)
PAST = words_in("was were had did took finished ended ran cost spent went came got started arrived happened")


def passing_on_ends(words: list[str]) -> list[int]:
    """Where "the draft says" or "I told our sponsor" ends, and what was passed on begins."""
    told = (at for at, word in enumerate(words[:-3]) if word in ("told", "telling") and words[at + 1] in _ADDRESSING)
    own = (at for at in told if at == 0 or words[at - 1] in ("i", "have", "just", "already", "am", "and", ","))
    return [*(end for _, end in PASSING_ON.spans(words)), *(at + 3 for at in own)]
