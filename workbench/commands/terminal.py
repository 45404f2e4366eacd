"""Results go to standard output or a file; remarks and progress go to standard error."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from workbench.core.progress import Progress, silent

if TYPE_CHECKING:
    import pandas as pd


def say(*remarks: str) -> None:
    for remark in filter(None, remarks):
        print(remark, file=sys.stderr)


def emit(table: pd.DataFrame, options: Namespace) -> None:
    from workbench.tables.writing import save_table, table_bytes

    if options.output:
        save_table(table, options.output)
    else:
        sys.stdout.buffer.write(table_bytes(table, f".{options.format}"))
        sys.stdout.flush()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and nothing in a pipe or a log."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    with tqdm(
        total=1, leave=False, delay=0.3, bar_format="{percentage:3.0f}% {bar:25} {desc}"
    ) as bar:

        def report(share: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(min(share, 1) - bar.n)

        yield report
