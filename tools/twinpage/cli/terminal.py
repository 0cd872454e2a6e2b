"""The user at the terminal: one key from them, and their editor at a line."""

import os
import subprocess
import sys
from pathlib import Path

import click

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.processes import split_command

_EDITOR_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("hx", "subl", "zed"), ("{file}:{line}",)),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "mate", "kate"), ("--line", "{line}", "{file}")),
    "notepad": ("{file}",),
}
"""How each editor is told a file and a line."""
_USUAL_ARGUMENTS = ("+{line}", "{file}")
"""As vi, Emacs and nano take them."""
_CTRL_D = "\x04"


def read_key() -> str:
    """Return the next key, or "" at the end of input. Unlike `click.getchar`, it drops no key typed early."""
    if sys.platform == "win32":
        return click.getchar()
    import termios
    import tty

    terminal = sys.stdin.fileno()
    old_settings = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        return os.read(terminal, 1).decode("latin-1").strip(_CTRL_D)
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, old_settings)


def open_editor(file: Path, line: int) -> None:
    """Open a file at a line in the user's editor, and wait until the editor ends."""
    default_editor = "notepad" if os.name == "nt" else "vi"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or default_editor
    try:
        program, *options = split_command(editor)
        templates = _EDITOR_ARGUMENTS.get(Path(program).stem.lower(), _USUAL_ARGUMENTS)
        arguments = [template.format(file=file, line=line) for template in templates]
        subprocess.run([program, *options, *arguments], check=False)
    except (OSError, ValueError) as error:
        raise TwinpageError(f"cannot start the editor {editor!r}: {error}", "name one in EDITOR") from None
