import re
from pathlib import Path

import bot


def test_only_ops_touches_the_stores_database():
    """import-linter sees imports, but not attributes."""
    root = Path(bot.__file__).parent
    above_the_store = (path for path in root.rglob("*.py") if root / "ops" not in path.parents)

    assert [path for path in above_the_store if re.search(r"\.database\b(?!\.sqlite import)", path.read_text())] == []
