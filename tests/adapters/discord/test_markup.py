import pytest

from adapters.discord.markup import plain


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("**5** votes for *Redis*, __not__ _Postgres_, ***really***", "5 votes for Redis, not Postgres, really"),
        ("~~I vote for Redis~~ ||Postgres||", "~~I vote for Redis~~ Postgres"),
        ("`**5**` and ```py\n<@1> a_b_\n```", "`**5**` and ```py\n<@1> a_b_\n```"),
        ("snake_case_name and 2 * 3 * 4", "snake_case_name and 2 * 3 * 4"),
        (r"\*not\* bold", "*not* bold"),
        ("<@1> <@!2> <@&3> <#4>", "@user_1_ @user_2_ @role #room"),
        ("<:shipit:99> <a:party:98> </audit votes:97>", ":shipit: :party: /audit votes"),
        ("at <t:1772442840:R>", "at 2026-03-02 09:14 UTC"),
        ("<t:999999999999>", "9999-12-31 23:59 UTC"),
        (
            "[the plan](https://a.example/_x_y) <https://b.example>",
            "the plan (https://a.example/_x_y) https://b.example",
        ),
        ("# Result\n-# small print\n> ## quoted", "Result\nsmall print\n> quoted"),
        ("mine\n>>> theirs\nand theirs", "mine\n> theirs\n> and theirs"),
        ("\ufdd0 <@1>", "@user_1_"),
    ],
)
def test_only_markup_that_changes_the_meaning_is_kept(content, text):
    assert plain(content, lambda sigil, number: {"@": f"user_{number}_", "@&": "role", "#": "room"}[sigil]) == text
