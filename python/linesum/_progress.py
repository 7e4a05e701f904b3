"""A bar on standard error, for long work."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

# Work that ends sooner shows no bar unasked.
_DELAY_SECONDS = 1.0


@contextlib.contextmanager
def progress_bar(task: str, wanted: bool | None) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how many items are done, and of how many."""
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    bar: Any = None

    def show(done: int, total: int) -> None:
        nonlocal bar
        if total == 0 or not (is_watched if wanted is None else wanted):
            return
        if bar is None:
            # Importing it takes longer than most calls do.
            from tqdm import tqdm

            delay = 0 if wanted else _DELAY_SECONDS
            bar = tqdm(desc=task, total=total, delay=delay, leave=False, miniters=0, unit="")
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
