"""A long run: `python -m tests.fuzz TARGET SECONDS [FIRST_SEED]`. Each distinct failure is shown once."""

import sys
import time
import traceback
from random import Random

from tests.fuzz.targets import TARGETS

SLOW = 2  # seconds of processor time


def main(name, seconds, first="0"):
    seed, end, seen = int(first), time.process_time() + float(seconds), set()
    while (started := time.process_time()) < end:
        try:
            TARGETS[name](Random(seed))
        except Exception as error:
            if (
                place := (type(error), *(frame[:2] for frame in traceback.extract_tb(error.__traceback__)[-2:]))
            ) not in seen:
                seen.add(place)
                sys.stdout.write(f"seed {seed}\n{''.join(traceback.format_exception(error, limit=-3))[:1500]}\n")
        if (spent := time.process_time() - started) > SLOW and seed > int(first):
            sys.stdout.write(f"seed {seed} took {spent:.1f} s\n")
        seed += 1
    sys.stdout.write(f"{name}: {seed - int(first):,} inputs, {len(seen)} distinct failures\n")
    return bool(seen)


sys.exit(main(*sys.argv[1:]))
