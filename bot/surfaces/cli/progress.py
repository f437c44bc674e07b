"""A progress bar on standard error, for work that is large enough to need one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def progress_bar(label: str, *, worth_from: int) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the amount done and the total. A total under `worth_from` shows nothing."""
    with ExitStack() as stack:
        show: Callable[[int, int], None] | None = None

        def update(done: int, total: int) -> None:
            nonlocal show
            if total >= worth_from:
                show = show or _start(label, stack)
                show(done, total)

        yield update


def _start(label: str, stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = stack.enter_context(Progress(console=console, transient=console.is_terminal, refresh_per_second=4))
    task = bar.add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)
