"""Tables for a terminal, whose columns line up under any script."""

import shutil
from collections.abc import Iterable, Sequence

from click import style

from twinpage.messages.wording import one_line

_IN_A_PIPE = (110, 24)


def format_text_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Sequence[int] = ()
) -> str:
    """The columns at the positions in `numbers` are set to the right. No cell is read as markup."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (
        Column(title, justify="right" if position in numbers else "left", overflow="fold")
        for position, title in enumerate(header)
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    console = Console(width=shutil.get_terminal_size(_IN_A_PIPE).columns, color_system=None)
    with console.capture() as captured:
        console.print(table)
    top, *lines = (line.rstrip() for line in captured.get().splitlines())
    return "\n".join([style(top, bold=True), *lines])
