"""Questions in a terminal, or answered line by line from a pipe. The end of the input raises EOFError."""

import sys
from getpass import getpass

import typer

from bot.ops.setup.env_file import can_hold


def heading(title: str) -> None:
    typer.secho(f"\n{title}", bold=True)


def say(*lines: str) -> None:
    typer.echo("\n".join(lines))


def ask(question: str, *, hidden: bool = False) -> str:
    prompt = f"{question} "
    if sys.stdin is None:
        raise EOFError
    try:
        if sys.stdin.isatty():
            return (getpass(prompt) if hidden else input(prompt)).strip()
        answer = input(prompt).strip()
    except UnicodeDecodeError:
        return "\N{REPLACEMENT CHARACTER}"  # which no question accepts
    say("")
    return answer


def agrees(question: str, *, default: bool) -> bool:
    while (answer := ask(f"{question} [{'Y/n' if default else 'y/N'}]").lower()) not in ("", "y", "yes", "n", "no"):
        say("Please answer y or n.")
    return answer.startswith("y") if answer else default


def ask_secret(name: str, *, is_set: bool) -> str:
    """Empty if only Enter was pressed."""
    while True:
        answer = ask(f"{name} (hidden; Enter {'keeps the present one' if is_set else 'skips it'}):", hidden=True)
        # People paste whole lines from other files.
        answer = answer.removeprefix("export ").removeprefix(f"{name}=").strip("'\" ")
        if answer.isascii() and can_hold(answer):
            return answer
        say("That holds characters that no token has. Copy it again.")
