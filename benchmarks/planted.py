"""Plant errors in what players really said about their votes, and count how many OnRecord catches.

    python benchmarks/planted.py ../shared/data/games [--games 0:60] [--show] [--write claims.jsonl]

A claim is found by a plain pattern, not by OnRecord's reader, and is kept only if `ballots.jsonl` shows it to be true.
Its false twin names a player whom the voter never chose, or is out by two. Each is judged as the next message of its
game. `--write` saves them for `score.py claims`, which can also measure a model.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from core.events import Channel, Message, Person
from core.findings import Verdict
from core.judge import Judge

Row = dict[str, Any]
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def rows_by_game(path: Path) -> dict[str, list[Row]]:
    games = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        games[row["channel"]].append(row)
    return games


def twins(row: Row, cast: list[Row], players: list[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    """The kind of each true claim in a message, and the message with that claim made false."""
    short = {name.split()[-1].lower(): name for name in players}
    name = rf"@?(?:(?:DR\.|AMBASSADOR) )?({'|'.join(map(re.escape, short))})\b"
    text, verb = row["content"], r"(?:also |both |have |has )?voted\s+(?:for |to eliminate |to execute |out )?\s*"
    for found in re.finditer(rf"\b(?:{name}|(I|you)) {verb}{name}", text, re.IGNORECASE):
        addressee = re.match(name, text, re.IGNORECASE)
        named = found[1] or (row["sender"].split()[-1] if found[2].lower() == "i" else addressee and addressee[1])
        chosen = {ballot["choice"] for ballot in cast if ballot["voter"] == short.get((named or "").lower())}
        others = [each for each in players if each not in chosen and each.split()[-1].lower() != (named or "").lower()]
        if short[found[3].lower()] in chosen and others:
            start = found.start(3) - len(re.search(r"(?:DR\. |AMBASSADOR )?$", text[: found.start(3)])[0])  # type: ignore[index]
            yield "vote_target", text[:start] + chance.choice(others) + text[found.end(3) :]
    number = rf"\b({'|'.join(NUMBERS)}|\d+)"
    for found in re.finditer(rf"{number} (?:(?:of us|players|people) {verb}|votes (?:for|on) ){name}", text, re.I):
        stated = int(found[1]) if found[1].isdigit() else NUMBERS.index(found[1].lower())
        counts = set(Counter(each["round"] for each in cast if each["choice"] == short[found[2].lower()]).values())
        wrong = [each for each in (stated + 2, stated - 2) if each not in counts and 1 < each < len(NUMBERS)]
        if stated in counts and wrong:
            yield "vote_count", text[: found.start(1)] + NUMBERS[chance.choice(wrong)] + text[found.end(1) :]


def scenarios(talk: list[Row], ballots: list[Row]) -> Iterator[Row]:
    players = sorted({ballot["voter"] for ballot in ballots})
    places = {row["id"]: place for place, row in enumerate(talk)}
    for place, row in enumerate(talk):
        cast = [ballot for ballot in ballots if places[ballot["id"]] < place]
        if cast and (twin := next(twins(row, cast, players, random.Random(row["id"])), None)):
            said = {key: row[key] for key in ("sender", "timestamp", "bot") if key in row} | {"kind": twin[0]}
            probes = [
                said | {"content": row["content"], "expect": "supported", "why": "as it was said"},
                said | {"content": twin[1], "expect": "contradicted", "why": "planted"},
            ]
            yield {"id": row["id"], "messages": talk[:place], "probes": probes}


def message(row: Row, message_id: str) -> Message:
    sender = Person(id=row["sender"], name=row["sender"], bot=bool(row.get("bot")))
    at = datetime.fromisoformat(row["timestamp"]).timestamp()
    return Message(id=message_id, at=at, sender=sender, text=row["content"])


def score(cases: list[Row], count: Counter[str], *, show: bool) -> None:
    """The scenarios of one game, in order."""
    judge, heard = Judge(Channel(platform="file", workspace="games", id="game")), 0
    for case in cases:
        judge.advance(message(row, row["id"]) for row in case["messages"][heard:])
        heard = len(case["messages"])
        for probe in case["probes"]:
            findings = [each for each in judge.check(message(probe, "probe")) if each.kind.startswith("vote_")]
            verdicts = {finding.verdict for finding in findings}
            is_red, is_false = Verdict.CONTRADICTED in verdicts, probe["expect"] == "contradicted"
            count["false" if is_false else "true"] += 1
            count["caught" if is_false else "wrongly flagged"] += is_red
            count["wrongly supported"] += is_false and verdicts == {Verdict.SUPPORTED}
            count["confirmed"] += not (is_false or is_red) and Verdict.SUPPORTED in verdicts
            if show and is_red != is_false:
                print(f"{case['id']} ({probe['why']}): {probe['content']!r}: {[each.explanation for each in findings]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds talk.jsonl and ballots.jsonl")
    parser.add_argument("--games", default=":", metavar="FIRST:END", help="which games, by their place in the file")
    parser.add_argument("--show", action="store_true", help="print each miss and each wrong flag")
    parser.add_argument("--write", type=Path, metavar="FILE", help="save the scenarios instead of scoring them")
    options = parser.parse_args()
    talk, ballots = (rows_by_game(options.folder / name) for name in ("talk.jsonl", "ballots.jsonl"))
    chosen = list(talk)[slice(*(int(edge) if edge else None for edge in options.games.split(":")))]
    games = [list(scenarios(talk[game], ballots[game])) for game in chosen]
    if options.write:
        options.write.write_text("".join(json.dumps(case) + "\n" for game in games for case in game), encoding="utf-8")
        return
    count: Counter[str] = Counter()
    for game in games:
        score(game, count, show=options.show)
    shares = (("caught", "false"), ("wrongly supported", "false"), ("confirmed", "true"), ("wrongly flagged", "true"))
    for part, whole in shares:
        print(f"{part}: {count[part]} of {count[whole]} ({count[part] / max(1, count[whole]):.1%})")


if __name__ == "__main__":
    main()
