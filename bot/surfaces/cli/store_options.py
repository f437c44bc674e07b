"""The options of the commands that use the store."""

from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None, typer.Option("--home", metavar="FOLDER", help="The data folder, instead of ONRECORD_HOME.")
]
ClosedWorldSetting = Annotated[
    bool | None,
    typer.Option("--closed-world/--open-world", help="Nothing happens outside the channel, so silence is evidence."),
]
