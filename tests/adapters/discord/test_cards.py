import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord.cards import render
from core.chat.cards import Button, Card, Code, File, Link, Moment, Section, Strong
from core.chat.plain import plain_text
from tests.fakes.discord.limits import check_message
from tests.fakes.discord.screen import read_markup

URL = "https://discord.com/channels/1/2/3"
PIECES = ["@everyone", "<@1>", "<@&2>", "<t:1:t>", "[x](https://evil.example)", "https:", "//evil.example", "1. ", "😀"]
hostile = st.lists(st.sampled_from([*PIECES, *"*_~|`\\[]()<>#-:@ \na"]), min_size=1, max_size=12).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(hostile, st.sampled_from([str, Strong, Code]), hostile)
def test_quoted_text_reads_as_it_was_written(before, style, text):
    card, links = Card.saying(before, style(text), "!"), []

    assert read_markup(render(card).embed.description, links) == plain_text(card).strip()
    assert links == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(hostile)
def test_a_links_text_cannot_change_where_it_leads(text):
    links = []

    seen = read_markup(render(Card.saying(Link(text, URL))).embed.description, links)

    assert links == [URL]
    assert seen.removesuffix("(link)").split() == text.split()


@pytest.mark.parametrize(
    "span", ["*" * 9000, Strong("😀" * 9000), Code("a" * 9000), Link("_" * 9000, URL), "\ud83d" * 9000]
)
def test_one_huge_span_is_cut_to_fit(span):
    rendered = render(Card(title="*" * 200, sections=(Section(lines=((span,),)),)), tag="t" * 25)

    check_message({"embeds": [rendered.embed.to_dict()]}, {})
    assert len(rendered.embed.description) > 1500
    assert [file.name for file in rendered.attached] == ["onrecord.txt"]


def test_a_file_past_the_limit_is_left_out_with_a_note():
    rendered = render(Card(sections=(), file=File(name="big.xlsx", content=bytes(11 << 20))))

    assert rendered.attached == ()
    assert "over Discord's limit" in rendered.embed.description


async def test_a_card_as_people_see_it(discord, bot):
    quote = (Link("GEMINI", URL), ", ", Moment(1772442840), ': "@everyone <@1> **see** https://evil.example"')
    card = Card(
        title="Report",
        sections=(Section(heading="Mentions", lines=(quote, (Link("bad", "javascript:alert(1)"),))),),
        buttons=(
            Button(label="Not right", action="object"),
            *[Button(label="x" * 200, action="a" * 40, value="v" * 50)] * 6,
        ),
        file=File(name="../votes.csv", content=b"a,b"),
    )

    await bot.platform.post(bot.at(), card, tag="f1")

    [shown] = discord.shown
    assert shown.text == plain_text(card)
    assert (shown.links, shown.pings, shown.files) == ([URL], [], {".._votes.csv": b"a,b"})
    assert (shown.buttons[0], len(shown.buttons)) == ("Not right", 7)


async def test_a_long_card_is_cut_with_the_whole_as_a_file_until_it_is_short_again(discord, bot):
    card = Card(sections=(Section(lines=tuple((Link(f"voter {n}", URL),) for n in range(300))),))

    handle = await bot.platform.post(bot.at(), card, tag="f1")

    [shown] = discord.shown
    assert shown.text.startswith("voter 0\nvoter 1\n")
    assert shown.text.endswith("The whole of this is in the attached file.")
    assert shown.files == {"onrecord.txt": plain_text(card, links=True).encode()}
    await bot.platform.update(bot.at(), handle, Card.saying("short"), tag="f1")
    assert (shown.text, shown.files) == ("short", {})
