"""The words by which people decide, propose, accept, change and recall."""

import re

from core.text.phrases import Phrases, words_in
from core.text.subjects import terms_for

# These open a sentence.
LABELS = Phrases("""
    #agreed|#accepted|#decision|#decided|#resolved, decided|decision|decisions|agreed|resolved|resolution|settled :,
    decided|decision|settled -|--, final decision|call|answer :|-|--, decision made|taken|recorded :|-|--,
    decisions made :, final decision|call is, the decision is, it is|'s decided|settled|agreed|official :|-|--,
    be it resolved that, it is|was resolved|agreed|decided that|to, resolved that|to, locked|locking in :
""")
HEADINGS = words_in("decisions decided agreed resolutions")
HEADS = re.compile(
    r"(?:(?:decisions?|decided|agreed) (?:from|at|in|today)(?: \w+){0,3}|locking(?: \w+){0,3}|plan of record) :"
    r"|(?:calling it|new (?:rule|policy)|(?:final|executive) (?:call|answer|decision)|it \S+ settled then) [:,]"
).fullmatch
LABEL_CUES = Phrases("locking, plan of record, calling it, new rule|policy")
# These settle what follows a comma, or else what was just proposed.
SEALS = Phrases("""
    decided|settled|locked, agreed|decided|settled then, that is|'s decided|settled|final,
    it is|'s decided|settled|official, its decided|settled|official
""")
CHOICES = Phrases("""
    we are going|sticking with, we will go|stick with, we go|stick with,
    we are switching|moving to, we are going to go with|for, we will go for, we are dropping|cancelling,
    we are standardising|standardizing on, going|sticking with
""")
HENCEFORTH = Phrases("from now on, going forward, henceforth, effective immediately")
CONCLUDING = Phrases("lets go|stick with, lets do|use|say, lets make|call it, we will do|use")
PROPOSING = Phrases("""
    lets, how|what about, what if we, shall|should|can|could we, we should|could, proposal :,
    i propose|suggest|recommend|move, i 'd|would suggest|propose|recommend, i think we should, my recommendation is,
    proposing, suggestion|idea :, #idea|#proposed|#proposal, proposed :, any objection|objections to, ok if we,
    maybe we should|could, i say we, motion to
""")
FIRM_ASSENT = Phrases("""
    agreed|approved|deal|sold|confirmed, lets do it|that|this, do it, go for it, go ahead, make it so, ship it,
    done deal, so be it, lets go with that|it|this
""")
ASSENT = Phrases("""
    +1|:+1:|:thumbsup:|sgtm|lgtm|wfm|agree|seconded, i agree, works|fine|good|ok for|by|with me|us, that|this works,
    sounds good|great|fine|right, sounds like a plan, love it|that, good|great idea|call|plan, i am in|down|good|fine,
    i am on board, no objection|objections, yes please, makes sense, fair enough, perfect
""")
BARE_YES = words_in("yes yep yeah yup sure ok k kk fine alright definitely absolutely")
RESERVATIONS = words_in("but though although however unless if except not no never maybe ? instead rather")

# These may stand anywhere.
DECIDED = Phrases("""
    we decided|agreed|settled|resolved, we all|already|just|also|finally|had|have|'d decided|agreed|settled,
    we have|had all|already|also decided|agreed, team|group|board|committee decided|agreed, it was decided|agreed
""")
_AGREED = "agreed|decided|settled|picked|chose|chosen|selected|opted|landed"
RECALLING = Phrases.of(
    DECIDED,
    Phrases(f"""
    we {_AGREED}|said|set|locked|named|standardised|standardized, we all|already|had|have|'d {_AGREED}|said,
    we went with|for, we ended up with|on|going, you guys|all {_AGREED}, team|group|board|committee {_AGREED}|went,
    the plan|decision|agreement is|was, the call was to, the|our agreed|established, you|current agreed
    """),
)
# These vouch for the words around them: "..., as we agreed", "that's the price we set".
CITING = re.compile(
    rf"\b(?<!not )(?:(?:as|like|how)(?<!much as)(?: (?!i\b)\w+){{0,2}} (?:{_AGREED}|planned|instructed)"
    rf"|(?:as|like|(?P<what>(?:with|w|per) what))(?: we| you| was)? (?:{_AGREED}|said|set|discussed|confirmed)"
    rf"|(?P<cleft>(?:that|this|which) (?:is|'?s)|thats) (?:what|the(?: \w+){{1,3}}?)(?: (?!i\b)\w+){{1,2}} "
    rf"(?:{_AGREED}|(?<=we )(?:said|set|fixed|locked|went with))|(?:per|according to|under the) (?:\S+ ){{0,3}}?"
    r"(?:plan|decision|agree\w+|discussion|policy|motion|committee)(?: above)?)\b"
).search
CITING_CUES = Phrases(f"{_AGREED}|planned|instructed|per|according|policy|discussed, as|like said|confirmed, we fixed")
REMINDING = Phrases("""
    reminder, remember, not forget, iirc, if i recall|remember, last i heard|checked, to recap, recap :, as you know,
    i remind, you will recall, was|were set|fixed at|for, the|our rule|policy is
""")
HISTORY = Phrases("""
    originally|initially|previously, used to, at first, we first, we had|'d first, the original|old plan, back then,
    until yesterday|recently|last, at the time
""")
MOVES = Phrases("""
    moved|moving|moves|move|push|pushed|pushing|postpone|reschedule|postponed|postponing|rescheduled|rescheduling,
    delayed|slips|slipped|slipping|slides|shifted|shifting|shifts|switching|switched|changed|changing|bumped|bumping,
    raised|raising|lowered|lowering|extended|extending|increased|increases|increasing|reduced|reducing|becomes|upping,
    brought|bringing forward, make it|that, put back, go|goes up|down, change of plan|plans, update|correction :,
    new date|time|deadline|plan|cap|limit|budget|price
""")
CHANGES = Phrases.of(
    MOVES, Phrases("instead, is|are|'s now, now is|goes|starts|ships, from now on, after all, take|takes|taking over")
)
REVERSALS = Phrases("""
    scratch|scrap|forget|ignore|cancel|undo|revert that|it|this, never mind, nvm, on hold, hold off, called off,
    is|'s off, cancelled|canceled|scrapped|reverted|reverting|reconsider|rethink|reopen|reopening|tbd|veto, no longer,
    -1, changed my|our mind|minds, on second thought|thoughts, up in the air, i object|disagree,
    push|move|postpone|delay|change it|that, take that back
""")
# With a new value for something on record, these change it.
REVISING = words_in("""
    scrap scratch change changed changing forget ignore instead actually second now new not then be drop dropping
    dropped cut cutting lower lowering raise raising bump bumping reduce increase switch extend extending down up
""")
REVISES = re.compile(
    r"(?i)\b(?:(?:scrap|scratch|change|forget|ignore) (?:that|it|what|the|\W?\d)|instead\b|actually\b|second thought"
    r"|(?:drop|cut|lower|rais|bump|reduc|increas|chang|switch|extend|shorten|down\b|up\b)\w* (?:\S+ ){0,4}to\b"
    r"|(?<!right)(?<!for) now(?:[,.!]|$| due| on)|(?:s|re) now | then(?:[,.!]|$)|(?<=\w),? not \W?\d"
    r"|new \w+ (?:\w+ )?is\b|ha(?:s|ve) to be \W?\d)"
).search
UNDECIDED = Phrases("""
    not decided|agreed|settled|sure, whether|tbd|undecided|maybe|perhaps|apparently|supposedly, to decide, i heard|hear,
    possible|possibly|someday|eventually, at some point, just a|an thought|idea
""")
# Changes whose result is not said.
SHIFTS = Phrases("day|days|week|weeks|month|months|hour|hours later|earlier|sooner|after, hand|handing|handed over")
# What makes a plain statement one about an arrangement, and not about how things happen to be.
STATING = words_in("""
    is are 's s be going stays remains starts start begins begin ends end opens open closes close ships ship launches
    launch goes go runs run costs cost happens lands expires expire arrives arrive leaves leave meets meet kicks gets
    get will need needs comes come moves lasts last due owns own leads handles hosts deploys
""")
# Figures that people set. Any other count, share or length of time may change by itself.
SETTINGS = terms_for("""
    limit minimum budget target threshold price discount retention prize timeout contract fee due quota allowance
    notice bonus deposit canary pilot trial warranty
""")
PAST = words_in("was were had did been took went used")
ROLES = "treasurer|secretary|captain|chair|spokesperson|head|lead|release"
OWNERS = words_in("""
    owns own owner owned responsible leads leading hosting handling handles assigned charge contact manager belongs
    job treasurer secretary captain chair spokesperson head
""")
