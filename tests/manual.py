"""The manual's text, for the tests that run its examples."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def manual(page, section=None):
    """A page, or what stands under one of its `##` headings."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.search(rf"^## {section}\n(.*?)(?=^## |\Z)", text, re.M | re.S)[1] if section else text
