"""The `onrecord` command of this checkout, or of another to compare it with."""

import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).parents[1]


def command_of(checkout: Path = HERE) -> list[str]:
    """It runs on this environment's packages."""
    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    module, _, function = project["scripts"]["onrecord"].partition(":")
    start = (
        f"import sys; sys.path.insert(0, {str(checkout.resolve())!r}); from {module} import {function}; {function}()"
    )
    return [sys.executable, "-c", start]
