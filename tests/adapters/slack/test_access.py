from tests.fakes.waiting import until


async def test_moderators_are_our_admins_and_owners_and_the_channels_creator(slack, bot):
    people = {
        "admin": slack.add_person("admin", admin=True),
        "owner": slack.add_person("owner", is_owner=True),
        "creator": slack.add_person("creator"),
        "member": slack.add_person("member"),
        "their admin": slack.add_person("their admin", admin=True, team_id="T0OTHER"),
        "nobody": "U404",
    }
    await slack.add_channel("eng", creator="creator")

    moderators = [name for name, user in people.items() if await bot.platform.is_moderator(bot.channel("eng"), user)]

    assert moderators == ["admin", "owner", "creator"]


async def test_public_channels_are_for_full_members_and_the_rest_for_those_in_them(slack, bot):
    slack.reads.page_size = 1
    slack.add_person("guest", is_restricted=True)
    slack.add_person("partner", team_id="T0OTHER")
    slack.add_person("gone", deleted=True)
    await slack.add_channel("secret", members=["ana", "guest", "gone"])

    async def readers(channel):
        people = ("ana", "bo", "guest", "partner", "gone")
        return [name for name in people if await bot.platform.can_read(bot.channel(channel), slack.person_id(name))]

    assert await readers("general") == ["ana", "bo"]
    assert await readers("secret") == ["ana", "guest"]
    await slack.leave("ana", channel="secret")
    assert await readers("secret") == ["guest"]


async def test_time_zones(slack, bot):
    ana = slack.add_person("ana", tz="Europe/Lisbon")

    assert await bot.platform.time_zone("T0ACME", ana) == "Europe/Lisbon"
    assert await bot.platform.time_zone("T0ACME", "U404") is None


async def test_a_channel_is_public_until_slack_says_otherwise(slack, bot):
    await slack.add_channel("secret", members=["ana"])
    general, secret = bot.channel("general"), bot.channel("secret")
    assert [bot.platform.is_public(each) for each in (general, secret)] == [True, False]

    slack.world.named("general").private = True
    await slack.say("ana", "now we are alone")

    await until(lambda: not bot.platform.is_public(general))
