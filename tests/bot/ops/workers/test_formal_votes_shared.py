"""A formal vote among several services on one database."""

import asyncio
import time

from bot.features.votes.holding import close_if_due
from core.chat.plain import plain_text
from core.events import PollVote
from tests.fakes.chatter import GENERAL, person
from tests.fakes.waiting import until


async def test_presses_that_race_with_the_close_are_counted_or_refused_and_it_closes_once(site):
    rooms = leader, other = await site.run(), await site.run()
    leader.platform.posted_as = lambda _, handle: (f"card{handle}", time.time(), "https://chat.example/card")
    leader.platform.people_called = lambda _, names: asyncio.sleep(0, [[[person(name)]] for name in names])
    voters = [f"V{number}" for number in range(15)]
    await other.command("Ana", f"vote Go? voters: {', '.join(voters)} early: yes")
    [card] = [post.card for post in leader.announcements if post.card.title == "Vote"]
    card_id = (await leader.recorded())[0].id

    presses = (rooms[number % 2].press(name, card, "Yes") for number, name in enumerate(voters))
    answers = await asyncio.gather(*presses, *(close_if_due(room.store, GENERAL, card_id) for room in rooms * 4))
    await until(lambda: any(post.card.title == "Vote closed" for post in leader.announcements))

    told = sum("You voted" in plain_text(answer) for answer in answers[:15])
    [result] = [post.text for post in leader.announcements if post.card.title == "Vote closed"]
    assert f"Passed: {told} in favour" in result
    assert sum(ballot.added for ballot in await leader.recorded(PollVote)) == told
