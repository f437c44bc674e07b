"""The limits on input, set well above real exports. docs/files.md states them."""

MEGABYTE = 1024**2
GIGABYTE = 1024**3

LARGEST_INPUT = 16 * GIGABYTE  # a file, or all that a ZIP holds
LONGEST_RECORD = 16 * MEGABYTE  # characters in a line, a CSV row or a JSON record
LONGEST_MESSAGE = 1_000_000  # characters
LONGEST_OUTPUT = 32_000  # characters that are kept of what a tool printed
DEEPEST_NESTING = 100
MOST_FILES = 1_000_000
# Chat packs about 10 to 1. Small files may pack much better, and cannot hurt.
HIGHEST_EXPANSION = 200
EXPANSION_COUNTS_FROM = 16 * MEGABYTE
