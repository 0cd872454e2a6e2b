"""The shell tool's actions on background terminals."""

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.shell import Command
from steadyhand.shell.terminals import Terminal, Terminals
from steadyhand.text.encoding import encode
from steadyhand.tools.call import Call, run_hook
from steadyhand.tools.output import join_streams, list_logs, read_status
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import Schema
from steadyhand.tools.terminal_page import TerminalOutput
from steadyhand.tools.workspace import Workspace, resolve_from

Arguments = dict[str, Any]

PROPERTIES: dict[str, Schema] = {
    "name": {"type": "string", "description": "Label for a new terminal"},
    "notify_on_exit": {"type": "boolean", "description": "Default true"},
    "stdin": {"type": "boolean", "description": "create: allow send"},
    "id": {"type": "string", "description": "Terminal ID or name"},
    "offset": {"type": "integer", "minimum": 0, "description": "read, wait: first line, from 0"},
    "limit": {"type": "integer", "minimum": 1, "description": "read: most lines"},
    "tail": {"type": "integer", "minimum": 1, "description": "read: last lines"},
    "pattern": {"type": "string", "description": "wait: regex; default until exit"},
    "input": {"type": "string", "description": "send: text with newlines; empty for EOF"},
    "signal": {"type": "string", "enum": ["SIGINT", "SIGTERM", "SIGKILL"], "description": "Default SIGTERM"},
}
LONGEST_WAIT = 7 * 24 * 3600  # Seconds. Timers overflow somewhere beyond.
_SIGNAL_PATIENCE = 1.0
_POLL = 0.05
_TAIL_AFTER_WAIT = 20
_LINES_AT_ONCE = 5000


def build_command(call: Call, arguments: Arguments, merge_stderr: bool) -> Command:
    """The command to start, once the host has approved it."""
    workspace, text = call.workspace, _required(arguments, "command")
    if "\0" in text:
        raise Refusal("invalid_arguments", "the command holds a NUL, which no shell can take. Remove it.")
    encode(text, "command")
    cwd = resolve_from(workspace.fs, workspace.cwd, arguments.get("cwd") or ".")
    stat = workspace.fs.lstat(cwd)
    if stat is None or stat.kind != "directory":
        raise Refusal("not_found", f"there is no directory {printable(cwd)} to run in. Check cwd.")
    call.approve(workspace.hooks.before_exec, text, "the command")
    given = (run_hook(workspace.hooks.resolve_env, text) if workspace.hooks.resolve_env else None) or {}
    env = {name: value for name, value in given.items() if value is not None}
    unset = frozenset(given.keys() - env.keys())
    return Command(
        text, cwd, env, merge_stderr, workspace.limits.log_bytes, unset, arguments.get("stdin", False)
    )


def choose_timeout(workspace: Workspace, arguments: Arguments) -> float:
    return float(min(arguments.get("timeout") or workspace.limits.timeout, LONGEST_WAIT))


def make_exit_notifier(workspace: Workspace, arguments: Arguments) -> Callable[[Terminal], None] | None:
    listener = workspace.on_terminal_exit
    if listener is None or not arguments.get("notify_on_exit", True):
        return None

    def notify(terminal: Terminal) -> None:
        listener(read_status(workspace.fs, terminal))

    return notify


def _create(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    command = build_command(call, arguments, merge_stderr=True)
    id = terminals.open(command, arguments.get("name", ""), make_exit_notifier(call.workspace, arguments)).id
    return Result(f"[started in the background]\nTerminal ID: {id}", terminal_id=id)


def _list(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    rows = [f"{_state(t, t.job.wait(0))} $ {printable(t.command, 200)}" for t in terminals.list()]
    return Result("\n".join(rows) or "[no terminals]", count=len(rows))


def _read(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal, limits = terminals.get(_required(arguments, "id")), call.workspace.limits
    # Asked first: "exited" and "end of output" must never stand beside incomplete output.
    code = terminal.job.wait(0)
    ended = code is not None and not terminal.job.is_alive()
    output = TerminalOutput(call.workspace.fs, terminal, ended)
    offset = arguments.get("offset", 0)
    if "tail" in arguments:
        offset = max(offset, output.tail_offset(arguments["tail"], limits))
    page = output.page(offset, arguments.get("limit"), limits)
    out, err = ("".join(f"{row}\n" for row in rows) for rows in (page.out, page.err))
    count = len(page.out) + len(page.err)
    extent = "more follows" if page.more else "end of output" if ended else "no more yet"
    note = f"[{plural(count, 'line')}, {extent}; next offset={page.following}]"
    return Result(
        "\n".join(filter(None, [_state(terminal, code), join_streams(out, err), note])),
        exit_code=code,
        terminal_id=terminal.id,
        stdout=out,
        stderr=err,
        logs=list_logs(terminal.job),
        count=count,
        truncated=page.more,
        next_offset=page.following,
    )


def _wait(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    """Until a line from `offset` on matches, the shell exits, or the time is up. Then shows the tail."""
    terminal = terminals.get(_required(arguments, "id"))
    timeout = choose_timeout(call.workspace, arguments)
    deadline = time.monotonic() + timeout
    watch = _PatternWatcher(call, terminal, arguments) if arguments.get("pattern") else None
    while True:
        exited = terminal.job.wait(0) is not None
        call.cancellation.check()
        terminals.get(terminal.id)  # It may have been destroyed meanwhile.
        line = watch.look() if watch else None
        if line is not None or exited or time.monotonic() >= deadline:
            break
        terminal.job.wait(max(min(_POLL, deadline - time.monotonic()), 0))
    if line is not None:
        call.notes.append(f"[matched: {printable(line)}]")
    elif not exited:
        call.notes.append(f"[{'no match' if watch else 'still running'} after {timeout:g}s]")
    elif watch:
        call.notes.append("[it exited with no match]")
    result = _read(terminals, call, {"tail": _TAIL_AFTER_WAIT, **arguments, "id": terminal.id})
    return replace(result, content=line or "", timed_out=line is None and not exited)


class _PatternWatcher:
    """Looks for a pattern in the lines that a terminal has added since the last look."""

    def __init__(self, call: Call, terminal: Terminal, arguments: Arguments) -> None:
        from steadyhand.search.matcher import compile_pattern

        self._call = call
        self._terminal = terminal
        self._pattern = compile_pattern(arguments["pattern"])
        self._offset: int = arguments.get("offset", 0)
        self._sizes: object = None
        self._length = 0

    def look(self) -> str | None:
        workspace = self._call.workspace
        sizes = [stat and stat.size for stat in map(workspace.fs.lstat, list_logs(self._terminal.job))]
        if sizes == self._sizes:
            return None
        output = TerminalOutput(workspace.fs, self._terminal, ended=False)
        if output.length < self._length:  # The log has lost its middle.
            self._offset = 0
        self._sizes, self._length = sizes, output.length
        lines = output.lines(self._offset)
        self._offset = max(self._offset, output.whole_lines)
        with workspace.matcher.matching(
            self._pattern, workspace.deadline(), self._call.cancellation.on_request
        ) as match:
            while block := b"".join(content + b"\n" for _, content in islice(lines, _LINES_AT_ONCE)):
                for _, _, text in match([block], 1)[0]:
                    return text
        return None


def _send(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_required(arguments, "id"))
    if "input" not in arguments:
        raise Refusal("invalid_arguments", "input is required for this action. Give it and call again.")
    data = encode(arguments["input"], "input")
    if data:  # To a shell, input is a command like any other.
        call.approve(call.workspace.hooks.before_exec, arguments["input"], "the input")
    offset = TerminalOutput(call.workspace.fs, terminal, ended=False).whole_lines
    try:
        terminal.job.send(data)
    except BrokenPipeError:
        raise Refusal(
            "no_input", "its standard input is not open. Start it with terminal_create and stdin=true."
        ) from None
    done = f"sent {plural(len(data), 'byte')}" if data else "closed its input"
    code = terminal.job.wait(0)
    text = f"{_state(terminal, code)} {done}; what follows is at offset={offset}"
    return Result(text, exit_code=code, terminal_id=terminal.id, count=len(data), next_offset=offset)


def _signal(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_required(arguments, "id"))
    name = arguments.get("signal", "SIGTERM")
    done = f"sent {name}" if terminal.job.is_alive() else "nothing left to signal"
    terminal.job.signal(name)
    code = terminal.job.wait(_SIGNAL_PATIENCE)
    return Result(f"{_state(terminal, code)} {done}", exit_code=code, terminal_id=terminal.id)


def _destroy(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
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


ACTIONS: dict[str, Callable[[Terminals, Call, Arguments], Result]] = {
    "terminal_create": _create,
    "terminal_list": _list,
    "terminal_read": _read,
    "terminal_wait": _wait,
    "terminal_send": _send,
    "terminal_signal": _signal,
    "terminal_destroy": _destroy,
}
