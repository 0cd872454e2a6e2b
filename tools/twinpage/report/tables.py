"""Tables for a terminal, whose columns line up under any script."""

import shutil
from collections.abc import Iterable, Sequence

from click import style

from twinpage.messages.wording import one_line

_SIZE_IN_A_PIPE = (110, 24)
"""The columns and lines to assume when there is no terminal."""


def format_text_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Sequence[int] = ()
) -> str:
    """Return a table that fits the terminal. No cell is read as markup.

    The columns at the positions in `numbers` are set to the right.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for position, title in enumerate(header):
        table.add_column(title, justify="right" if position in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    console = Console(width=shutil.get_terminal_size(_SIZE_IN_A_PIPE).columns, color_system=None)
    with console.capture() as captured:
        console.print(table)
    header_line, *lines = (line.rstrip() for line in captured.get().splitlines())
    return "\n".join([style(header_line, bold=True), *lines])
