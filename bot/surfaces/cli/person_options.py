"""The argument of the commands that are about one person."""

from typing import Annotated

import typer

PersonArgument = Annotated[
    str, typer.Argument(metavar="PERSON", help="A name, an id, or PLATFORM:WORKSPACE:ID.", show_default=False)
]
