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
from steadyhand.tools.terminal_page import read_output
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
_SIGNAL_PATIENCE = 1.0  # Seconds to wait for an exit after a signal.
_POLL = 0.05  # Seconds.
_TAIL_AFTER_WAIT = 20  # Lines.
_LINES_AT_ONCE = 5000


def build_command(call: Call, arguments: Arguments, merge_stderr: bool) -> Command:
    """Check a call's command and folder, ask the hooks, and return the command to start."""
    workspace = call.workspace
    text = _get_required(arguments, "command")
    if "\0" in text:
        raise Refusal("invalid_arguments", "the command holds a NUL, which no shell can take. Remove it.")
    encode(text, "command")  # Refuses a lone surrogate.
    cwd = resolve_from(workspace.fs, workspace.cwd, arguments.get("cwd") or ".")
    stat = workspace.fs.lstat(cwd)
    if stat is None or stat.kind != "directory":
        raise Refusal("not_found", f"there is no directory {printable(cwd)} to run in. Check cwd.")
    call.approve(workspace.hooks.before_exec, text, "the command")
    resolve_env = workspace.hooks.resolve_env
    answer = run_hook(resolve_env, text) if resolve_env else None
    variables = answer or {}
    env = {name: value for name, value in variables.items() if value is not None}
    return Command(
        text,
        cwd,
        env,
        merge_stderr=merge_stderr,
        log_bytes=workspace.limits.log_bytes,
        unset=frozenset(variables.keys() - env.keys()),
        stdin=arguments.get("stdin", False),
    )


def choose_timeout(workspace: Workspace, arguments: Arguments) -> float:
    """Return the seconds that a call is to wait."""
    return float(min(arguments.get("timeout") or workspace.limits.timeout, LONGEST_WAIT))


def make_exit_notifier(workspace: Workspace, arguments: Arguments) -> Callable[[Terminal], None] | None:
    """Return the function that tells the host of a terminal's exit, or None if it is not to be told."""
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
    rows = []
    for terminal in terminals.list():
        rows.append(f"{_format_state(terminal, terminal.job.wait(0))} $ {printable(terminal.command, 200)}")
    return Result("\n".join(rows) or "[no terminals]", count=len(rows))


def _read(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_get_required(arguments, "id"))
    limits = call.workspace.limits
    # Asked first: "exited" and "end of output" must never stand beside incomplete output.
    code = terminal.job.wait(0)
    ended = code is not None and not terminal.job.is_alive()
    output = read_output(call.workspace.fs, terminal, ended)
    offset = arguments.get("offset", 0)
    if "tail" in arguments:
        offset = max(offset, output.find_tail_offset(arguments["tail"], limits))
    page = output.read_page(offset, arguments.get("limit"), limits)
    out = "".join(f"{row}\n" for row in page.out)
    err = "".join(f"{row}\n" for row in page.err)
    count = len(page.out) + len(page.err)
    if page.more:
        extent = "more follows"
    elif ended:
        extent = "end of output"
    else:
        extent = "no more yet"
    note = f"[{plural(count, 'line')}, {extent}; next offset={page.next_offset}]"
    return Result(
        "\n".join(filter(None, [_format_state(terminal, code), join_streams(out, err), note])),
        exit_code=code,
        terminal_id=terminal.id,
        stdout=out,
        stderr=err,
        logs=list_logs(terminal.job),
        count=count,
        truncated=page.more,
        next_offset=page.next_offset,
    )


def _wait(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    """Wait until a line from `offset` on matches, the shell exits, or the time is up. Then show the tail."""
    terminal = terminals.get(_get_required(arguments, "id"))
    timeout = choose_timeout(call.workspace, arguments)
    deadline = time.monotonic() + timeout
    watcher = _PatternWatcher(call, terminal, arguments) if arguments.get("pattern") else None
    while True:
        exited = terminal.job.wait(0) is not None
        call.cancellation.check()
        terminals.get(terminal.id)  # It may have been destroyed meanwhile.
        line = watcher.find_match() if watcher else None
        if line is not None or exited or time.monotonic() >= deadline:
            break
        terminal.job.wait(max(min(_POLL, deadline - time.monotonic()), 0))
    if line is not None:
        call.notes.append(f"[matched: {printable(line)}]")
    elif not exited:
        call.notes.append(f"[{'no match' if watcher else 'still running'} after {timeout:g}s]")
    elif watcher:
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

    def find_match(self) -> str | None:
        """Return the first new line that matches, or None."""
        workspace = self._call.workspace
        stats = [workspace.fs.lstat(log) for log in list_logs(self._terminal.job)]
        sizes = [stat.size if stat else None for stat in stats]
        if sizes == self._sizes:
            return None
        output = read_output(workspace.fs, self._terminal, ended=False)
        if output.length < self._length:  # The log has lost its middle.
            self._offset = 0
        self._sizes = sizes
        self._length = output.length
        lines = output.iter_lines(self._offset)
        self._offset = max(self._offset, output.whole_lines)
        on_cancel = self._call.cancellation.on_request
        with workspace.matcher.matching(self._pattern, workspace.deadline(), on_cancel) as match:
            while batch := list(islice(lines, _LINES_AT_ONCE)):
                block = b"".join(content + b"\n" for _, content in batch)
                [hits] = match([block], 1)
                if hits:
                    _, _, text = hits[0]
                    return text
        return None


def _send(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_get_required(arguments, "id"))
    if "input" not in arguments:
        raise Refusal("invalid_arguments", "input is required for this action. Give it and call again.")
    data = encode(arguments["input"], "input")
    if data:  # To a shell, input is a command like any other.
        call.approve(call.workspace.hooks.before_exec, arguments["input"], "the input")
    offset = read_output(call.workspace.fs, terminal, ended=False).whole_lines
    try:
        terminal.job.send(data)
    except BrokenPipeError:
        raise Refusal(
            "no_input", "its standard input is not open. Start it with terminal_create and stdin=true."
        ) from None
    done = f"sent {plural(len(data), 'byte')}" if data else "closed its input"
    code = terminal.job.wait(0)
    text = f"{_format_state(terminal, code)} {done}; what follows is at offset={offset}"
    return Result(text, exit_code=code, terminal_id=terminal.id, count=len(data), next_offset=offset)


def _signal(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_get_required(arguments, "id"))
    name = arguments.get("signal", "SIGTERM")
    done = f"sent {name}" if terminal.job.is_alive() else "nothing left to signal"
    terminal.job.signal(name)
    code = terminal.job.wait(_SIGNAL_PATIENCE)
    return Result(f"{_format_state(terminal, code)} {done}", exit_code=code, terminal_id=terminal.id)


def _destroy(terminals: Terminals, call: Call, arguments: Arguments) -> Result:
    terminal = terminals.get(_get_required(arguments, "id"))
    terminals.discard(terminal.job)
    return Result(f"[{terminal.id} destroyed]")


def _format_state(terminal: Terminal, code: int | None) -> str:
    name = f" ({printable(terminal.name, 60)})" if terminal.name else ""
    state = "running" if code is None else f"exited, exit_code: {code}"
    return f"[{terminal.id}{name}: {state}]"


def _get_required(arguments: Arguments, name: str) -> str:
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
