"""One channel of a loopback platform, with the running bot in it."""

from tests.fakes.discord import FakeDiscord


class Dialogue:
    def __init__(self, bot, workspace, channel):
        self.bot = bot
        self.workspace = workspace
        self.channel = channel
        self.is_discord = isinstance(workspace, FakeDiscord)

    async def open(self, **how):
        """Make the channel, and return once the bot has announced itself there."""
        await self.workspace.add_channel(self.channel, **how)
        if self.is_discord:
            await self.command("Mod", "mode reply")
        await self.until_posted("/audit me off")
        return self

    async def say(self, sender, text, **where):
        message_id = await self.workspace.say(sender, text, channel=self.channel, **where)
        if not self.is_discord and self.bot.process.returncode is None:
            await self.workspace.acknowledged()
        return message_id

    async def hold_vote(self):
        """Two for Postgres and one for Redis, in a thread. Returns its root."""
        call = await self.say("Ana", "Vote: Postgres or Redis?")
        for voter, option in (("Bo", "Postgres"), ("Cy", "Postgres"), ("Dee", "Redis")):
            await self.say(voter, f"I vote for {option}", thread=call)
        return call

    async def command(self, person, text):
        return await self.workspace.command(person, text, channel=self.channel)

    async def mention(self, person, text, **where):
        """The bot's answer to "@OnRecord TEXT"."""
        before = {shown.id for shown in self.shown}
        await self.say(person, f"@OnRecord {text}", **where)
        return await self.workspace.until(lambda: next((each for each in self.shown if each.id not in before), None))

    async def put_on_record(self, person, message_id):
        return await self.workspace.check_this(person, message_id, "Put on record")

    async def press(self, person, shown, label):
        return await self.workspace.press(person, shown, label)

    @property
    def shown(self):
        return [shown for shown in self.workspace.shown if shown.channel == self.channel]

    def posted(self, words):
        """What everyone can see that has those words."""
        return [shown for shown in self.shown if not shown.only_for and words in shown.text]

    async def until_posted(self, words):
        [shown] = await self.workspace.until(lambda: self.posted(words))
        return shown
