"""Which commands there are, and `/audit help`, which lists them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.surfaces.chat import ask, check, digest, formal_vote, items, me, minutes, mode, people, report, scores, votes
from bot.surfaces.chat.context import ChatContext, Shareable
from core.chat.cards import Card, Code, Line, Section
from core.chat.requests import RECORD, Command, CommandSpec, OptionSpec


@dataclass(frozen=True, slots=True)
class ChatCommand:
    name: str
    description: str
    run: Callable[[ChatContext, Command], Awaitable[Shareable | Card]]
    options: tuple[OptionSpec, ...] = ()
    reads_record: bool = True  # so it needs a channel that is switched on, and that the asker can read
    personal: bool = False  # so it is never answered in public
    hint: str = ""  # what follows its name in the help, where its first option's name would not say

    @property
    def spec(self) -> CommandSpec:
        return CommandSpec(name=self.name, description=self.description, options=self.options)

    @property
    def usage(self) -> str:
        """With the first option only: a command explains the rest itself."""
        first = (o.name.upper() if o.required else f"[{'|'.join(o.choices) or o.name}]" for o in self.options[:1])
        return " ".join(["/audit", self.name, *([self.hint] if self.hint else first)])


async def _help(_: ChatContext, command: Command) -> Card:
    about = "I keep this channel's decisions, action items and votes. Unasked, I speak only to correct a claim."
    elsewhere: tuple[Line, ...] = (
        ("Ask me anything after ", Code("@OnRecord"), ". In a thread, say ", Code("@OnRecord tally"), " or the like."),
        ('On any message, choose "Check this" or "Put on record" from its menu. 📜 puts it on record too.',),
        ("Only you see the answer to ", Code("/audit"), ", unless you press Share."),
    )
    if command.channel.platform == "discord":
        elsewhere += ((Code("/meeting start"), " transcribes the voice channel that you are in."),)
    commands = tuple((Code(entry.usage), f" – {entry.description}") for entry in LISTED)
    return Card(
        title="OnRecord", sections=(Section(lines=((about,),)), Section(lines=commands), Section(lines=elsewhere))
    )


ASK = ChatCommand(
    "ask",
    "Ask the record a question, and get quotes and links",
    ask.ask,
    (OptionSpec(name="question", description="Such as: what did we decide about the launch?", required=True),),
)
LISTED = (
    ASK,
    ChatCommand(
        "decisions",
        "What was decided, by whom, and what it replaced",
        items.decisions,
        (OptionSpec(name="search", description="Words that the decision holds"),),
    ),
    ChatCommand(
        "actions",
        "Open action items: what, who and by when",
        items.actions,
        (OptionSpec(name="which", description="mine, overdue, done, a person or some words. Left out, all open ones"),),
        hint="[mine|overdue|done|@person|words]",
    ),
    ChatCommand(
        "minutes",
        "Minutes of the last meeting, or of this thread",
        minutes.minutes,
        (OptionSpec(name="which", description="Words of a meeting's title, or a start such as 2h or monday"),),
        hint="[title|since]",
    ),
    ChatCommand(
        "correct",
        "Correct a decision or an action item",
        items.correct,
        (OptionSpec(name="correction", description="Its code, which Review shows, then the right words"),),
        hint="CODE WORDS",
        personal=True,
    ),
    ChatCommand(
        "digest",
        "Your action items and what was decided, by direct message",
        digest.digest,
        (
            OptionSpec(name="schedule", description="Left out, your schedule is shown", choices=digest.CHOICES),
            OptionSpec(name="day", description="For a weekly digest. Left out, Monday", choices=digest.DAYS),
            OptionSpec(name="time", description="Such as 17:30 or 8am. Left out, 09:00"),
            OptionSpec(name="zone", description="Such as Europe/Paris. Left out, the one that you gave before, or UTC"),
        ),
        reads_record=False,
        personal=True,
    ),
    ChatCommand(
        "report",
        "Decisions, action items, votes and contradictions",
        report.report,
        (OptionSpec(name="since", description="Such as 12h, 30d, monday, 2026-03-02 or all. Left out, 7 days"),),
    ),
    ChatCommand(
        "check",
        "Check a claim against this channel's record, then the web",
        check.check,
        (OptionSpec(name="claim", description="Such as: Bo voted for Redis. Left out, the last claim made here"),),
    ),
    ChatCommand(
        "vote", "Open a formal vote, with buttons, rules and a deadline", formal_vote.vote, formal_vote.OPTIONS
    ),
    ChatCommand("votes", "Recent votes: who voted for what, and doubtful ballots", votes.votes),
    ChatCommand(
        "mentions",
        "Who asked what, and what still waits for an answer",
        people.mentions,
        (OptionSpec(name="person", description="Left out, you", type="person"),),
    ),
    ChatCommand("presence", "Who was in recent meetings and calls, and for how long", people.presence),
    ChatCommand(
        "scores",
        "How often each bot's claims here have held",
        scores.scores,
        (OptionSpec(name="agent", description="A bot's name. Left out, all of them"),),
    ),
    ChatCommand(
        "me",
        "Your own claims; private corrections; opting out; erasure",
        me.me,
        (OptionSpec(name="choice", description="Left out, your own claims are shown", choices=me.CHOICES),),
        reads_record=False,
        personal=True,
    ),
    ChatCommand(
        "mode",
        "How I behave in this channel; moderators can change it",
        mode.mode,
        (
            OptionSpec(name="mode", description="Left out, the mode is shown", choices=mode.MODES),
            OptionSpec(name="for", description="Left out, both", choices=mode.AUDIENCES),
        ),
        reads_record=False,
    ),
    ChatCommand(
        "web",
        "Whether I check claims on the web unasked, and what models have cost",
        mode.web,
        (OptionSpec(name="choice", description="Left out, the setting is shown", choices=mode.CHOICES),),
    ),
    ChatCommand("help", "What OnRecord can do", _help, reads_record=False),
)
# Not listed, since it is for saying to the bot in a thread, or in reply to a message.
TALLY = ChatCommand("tally", "Count the vote in this thread", votes.tally)
PUT_ON_RECORD = ChatCommand(RECORD, "Record a message as a decision or an action item", items.put_on_record)
