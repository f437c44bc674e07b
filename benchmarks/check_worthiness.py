"""How much the cheap filter keeps: check_worthiness.py LABELLED.jsonl CHAT.jsonl...

Every third labelled sentence, from the first on, was set aside while the filter was written. Only those are scored.
"""

import json
import sys
from pathlib import Path

from core.witnesses.worth import is_worth_checking


def rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines() if line.strip()]


def share(texts):
    kept = sum(map(is_worth_checking, texts))
    return f"{kept:,} of {len(texts):,} ({kept / len(texts):.1%})"


if __name__ == "__main__":
    labelled, *chats = sys.argv[1:]
    held_out = rows(labelled)[::3]
    print("check-worthy sentences kept:", share([row["text"] for row in held_out if row["label"]]))
    print("other sentences kept:", share([row["text"] for row in held_out if not row["label"]]))
    print("chat messages kept:", share([row["content"] for chat in chats for row in rows(chat)]))
