"""Damage good input in the ways that find bugs."""

import copy

AWKWARD = (
    *("", " ", "\n", "\r", "\t", "\0", '"', "'", "`", "```", "\\", ",", ";", ":", "-", "<", ">", "|", "&", "*", "_"),
    *("[", "]", "{", "}", "(", ")", "@", "#", "~~", "> ", "-->", "<v ", "<@", "<#", "<t:", "<!", "\\ud800", "\ufeff"),
    *("0", "00", "-1", "+1", "31", "60", "99", "9999", "1e999", "NaN", "9" * 30, "9" * 5000, "0000-00-00", "24:60"),
    *(
        "9999-12-31T23:59:59-23:59",
        "0001-01-01T00:00:00+23:59",
        "Feb 30",
        "1/0",
        "²",
        "٣",
        "½",
        "İ",
        "ß",
        "👍",
        "\u202e",
    ),
)
VALUES = (None, True, 0, -1, 1.5, 1e308, 10**30, [], {}, [None], [[]], [{}], {"": None}, "\ud800", *AWKWARD)


def mutated_text(random, text, donors=()):
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(text))
        end = min(len(text), start + random.choice((0, 1, 1, 2, 5, 40, 400)))
        donor = random.choice((text, *donors))
        place = random.randint(0, len(donor))
        piece = random.choice((random.choice(AWKWARD), "", donor[place : place + 30], text[start:end] * 3))
        text = text[:start] + piece + text[end:]
    return text


def mutated_bytes(random, content):
    content = bytearray(content)
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(content))
        content[start : start + random.choice((0, 1, 1, 2, 4, 100))] = random.randbytes(random.choice((0, 1, 1, 2, 4)))
    return bytes(content)


def mutated_json(random, document):
    document = copy.deepcopy(document)
    for _ in range(random.randint(1, 3)):
        if not (places := list(_places(document))):
            break
        holder, key = random.choice(places)
        roll = random.random()
        if roll < 0.2:
            del holder[key]
        elif roll < 0.5 and isinstance(holder[key], str):
            holder[key] = mutated_text(random, holder[key])
        else:
            other, its_key = random.choice(places)
            holder[key] = copy.deepcopy(random.choice((random.choice(VALUES), other[its_key])))
    return document


def mutated_words(random, text, donors):
    words = text.split(" ")
    for _ in range(random.randint(1, 3)):
        start, donor = random.randint(0, len(words)), random.choice(donors).split(" ")
        place = random.randrange(len(donor))
        piece = random.choice(([], [random.choice(AWKWARD)], donor[place : place + random.randint(1, 4)]))
        words[start : start + random.choice((0, 1, 1, 3, 99))] = piece
    return " ".join(words)


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])
