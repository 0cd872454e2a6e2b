"""The user at the terminal: one key from them, and their editor at a line."""

import os
import subprocess
import sys
from pathlib import Path

import click

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.processes import split_command

_AT_LINE = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("hx", "subl", "zed"), ("{file}:{line}",)),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "mate", "kate"), ("--line", "{line}", "{file}")),
    "notepad": ("{file}",),
}
_USUAL = ("+{line}", "{file}")
"""As vi, Emacs and nano take it."""


def read_key() -> str:
    """The next key, or "" at the end of input. Unlike `click.getchar`, it drops no key typed early."""
    if sys.platform == "win32":
        return click.getchar()
    import termios
    import tty

    terminal = sys.stdin.fileno()
    usual = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        return os.read(terminal, 1).decode("latin-1").strip("\x04")
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, usual)


def edit(file: Path, line: int) -> None:
    """Returns when the editor has ended."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        program, *options = split_command(editor)
        place = [
            word.format(file=file, line=line) for word in _AT_LINE.get(Path(program).stem.lower(), _USUAL)
        ]
        subprocess.run([program, *options, *place], check=False)
    except (OSError, ValueError) as error:
        raise TwinpageError(f"cannot start the editor {editor!r}: {error}", "name one in EDITOR") from None
