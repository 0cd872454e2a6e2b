"""The shell tool's actions on background terminals."""

from collections.abc import Callable
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.shell import Command
from steadyhand.shell.terminals import Terminal, Terminals
from steadyhand.text.encoding import encode
from steadyhand.text.lines import is_mid_line
from steadyhand.tools.call import ask
from steadyhand.tools.output import both_streams, excerpt, status_of
from steadyhand.tools.page import plain, read_page
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import Schema
from steadyhand.tools.workspace import Workspace, resolve_from

Arguments = dict[str, Any]

PROPERTIES: dict[str, Schema] = {
    "name": {"type": "string", "description": "Label for a new terminal"},
    "notify_on_exit": {"type": "boolean", "description": "Default true"},
    "id": {"type": "string", "description": "Terminal ID"},
    "offset": {"type": "integer", "minimum": 0, "description": "terminal_read: first line, from 0"},
    "limit": {"type": "integer", "minimum": 1, "description": "terminal_read: most lines"},
    "signal": {"type": "string", "enum": ["SIGINT", "SIGTERM", "SIGKILL"], "description": "Default SIGTERM"},
}
_SIGNAL_PATIENCE = 1.0


def command_from(space: Workspace, arguments: Arguments, merge_stderr: bool) -> Command:
    text = _required(arguments, "command")
    if "\0" in text:
        raise Refusal("invalid_arguments", "the command holds a NUL, which no shell can take. Remove it.")
    encode(text, "command")
    cwd = resolve_from(space.fs, space.cwd, arguments.get("cwd") or ".")
    stat = space.fs.lstat(cwd)
    if stat is None or stat.kind != "directory":
        raise Refusal("not_found", f"there is no directory {printable(cwd)} to run in. Check cwd.")
    env = ask(space.hooks.resolve_env, text) if space.hooks.resolve_env else None
    return Command(text, cwd, env or {}, merge_stderr, space.limits.log_bytes)


def notifier(space: Workspace, arguments: Arguments) -> Callable[[Terminal], None] | None:
    listener = space.on_terminal_exit
    if listener is None or not arguments.get("notify_on_exit", True):
        return None

    def notify(terminal: Terminal) -> None:
        listener(status_of(space.fs, terminal))

    return notify


def _create(terminals: Terminals, space: Workspace, arguments: Arguments) -> Result:
    command = command_from(space, arguments, merge_stderr=True)
    id = terminals.open(command, arguments.get("name", ""), notifier(space, arguments)).id
    return Result(f"[started in the background]\nTerminal ID: {id}", terminal_id=id)


def _list(terminals: Terminals, space: Workspace, arguments: Arguments) -> Result:
    rows = [f"{_state(t, t.job.wait(0))} $ {printable(t.command, 200)}" for t in terminals.list()]
    return Result("\n".join(rows) or "[no terminals]")


def _read(terminals: Terminals, space: Workspace, arguments: Arguments) -> Result:
    terminal = terminals.get(_required(arguments, "id"))
    # Asked first: "exited" and "end of output" must never stand beside incomplete output.
    code = terminal.job.wait(0)
    ended = code is not None and not terminal.job.is_alive()
    with space.fs.open(terminal.job.stdout) as stream:
        page = read_page(stream, arguments.get("offset", 0), arguments.get("limit"), space.limits, plain)
        following = page.skipped + len(page.rows)
        if following and not (ended or page.more) and is_mid_line(stream):
            following -= 1  # Or the rest of that line, once written, would never be shown.
    errors, _ = excerpt(space.fs, terminal.job.stderr, space.limits.output_bytes)
    extent = "more follows" if page.more else "end of output" if ended else "no more yet"
    note = f"[{plural(len(page.rows), 'line')}, {extent}; next offset={following}]"
    parts = [_state(terminal, code), both_streams("\n".join(page.rows), errors), note]
    return Result("\n".join(filter(None, parts)), exit_code=code, terminal_id=terminal.id)


def _signal(terminals: Terminals, space: Workspace, arguments: Arguments) -> Result:
    terminal = terminals.get(_required(arguments, "id"))
    name = arguments.get("signal", "SIGTERM")
    done = f"sent {name}" if terminal.job.is_alive() else "nothing left to signal"
    terminal.job.signal(name)
    code = terminal.job.wait(_SIGNAL_PATIENCE)
    return Result(f"{_state(terminal, code)} {done}", exit_code=code, terminal_id=terminal.id)


def _destroy(terminals: Terminals, space: Workspace, arguments: Arguments) -> Result:
    terminal = terminals.get(_required(arguments, "id"))
    terminals.discard(terminal.job)
    return Result(f"[{terminal.id} destroyed]")


def _state(terminal: Terminal, code: int | None) -> str:
    name = f" ({printable(terminal.name, 60)})" if terminal.name else ""
    return f"[{terminal.id}{name}: {'running' if code is None else f'exited, exit_code: {code}'}]"


def _required(arguments: Arguments, name: str) -> str:
    value: str = arguments.get(name, "")
    if not value.strip():
        raise Refusal("invalid_arguments", f"{name} is required for this action. Give it and call again.")
    return value


ACTIONS: dict[str, Callable[[Terminals, Workspace, Arguments], Result]] = {
    "terminal_create": _create,
    "terminal_list": _list,
    "terminal_read": _read,
    "terminal_signal": _signal,
    "terminal_destroy": _destroy,
}
