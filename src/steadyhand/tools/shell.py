"""The shell tool: its schema, and running a command to its end or its time-out."""

import time
from contextlib import ExitStack
from functools import partial
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.shell import Job
from steadyhand.shell.process import interrupt_held
from steadyhand.shell.terminals import Terminals
from steadyhand.tools import terminal
from steadyhand.tools.call import Call
from steadyhand.tools.options import Limits
from steadyhand.tools.output import both_streams, excerpt
from steadyhand.tools.result import Result
from steadyhand.tools.schema import Schema, Tool, record

_LONGEST_WAIT = 7 * 24 * 3600  # Seconds. Timers overflow somewhere beyond.
_PURPOSE = (
    "Run a shell command: builds, tests, git, searches. For file content prefer read, edit and write. "
    "Each command gets a fresh shell and no standard input. Output goes to log files, so write >&2, "
    "as >/dev/stderr would empty one. Long output is cut to head and tail, "
    "and the result names a file with the rest. "
)


def tool(terminals: Terminals, limits: Limits, background: bool) -> Tool:
    properties: dict[str, Schema] = {
        "command": {"type": "string"},
        "cwd": {"type": "string", "description": "Directory to run in"},
        "timeout": {"type": "number", "minimum": 0, "description": f"Seconds; default {limits.timeout:g}"},
    }
    if not background:
        description = _PURPOSE + "At the time-out the command is killed."
        return Tool("shell", description, record(["command"], **properties), partial(_foreground, terminals))
    description = _PURPOSE + (
        "At the time-out the command keeps running as a background terminal, whose ID is returned. "
        "Start servers and watchers with terminal_create; terminal_read, terminal_signal and "
        "terminal_destroy take that id."
    )
    action = {"type": "string", "enum": ["exec", *terminal.ACTIONS], "description": "Default exec"}
    parameters = record([], action=action, **properties, **terminal.PROPERTIES)
    return Tool("shell", description, parameters, partial(_dispatch, terminals))


def _foreground(terminals: Terminals, call: Call, **arguments: Any) -> Result:
    return _exec(terminals, call, arguments, background=False)


def _dispatch(terminals: Terminals, call: Call, action: str = "exec", **arguments: Any) -> Result:
    if action == "exec":
        return _exec(terminals, call, arguments, background=True)
    return terminal.ACTIONS[action](terminals, call.space, arguments)


def _exec(terminals: Terminals, call: Call, arguments: dict[str, Any], background: bool) -> Result:
    space = call.space
    command = terminal.command_from(space, arguments, merge_stderr=False)
    timeout = min(arguments.get("timeout") or space.limits.timeout, _LONGEST_WAIT)
    started = time.monotonic()
    with ExitStack() as on_failure:
        with interrupt_held():
            job = terminals.start(command)
            on_failure.callback(terminals.discard, job)
        call.cancellation.on_request(partial(terminals.discard, job))
        code = job.wait(timeout)
        duration = round((time.monotonic() - started) * 1000)
        if not terminals.owns(job):
            raise Refusal(
                "cancelled", "the call was cancelled, and the command killed. Run it again if needed."
            )
        if code is None:
            result = _timed_out(terminals, call, job, arguments, timeout, background)
            on_failure.pop_all()
            return result
        lingers = job.is_alive()  # Asked first: once nothing is alive, the logs are complete.
        report, cut = _report(call, job, command.text)
        on_failure.pop_all()
    _release(terminals, job, wanted=cut or lingers)
    if lingers:
        report += f"\n[it left processes running; {job.stdout} and {job.stderr} collect their output]"
    if code == 0 and space.hooks.after_exec:
        call.guidance = partial(space.hooks.after_exec, command.text)
    return Result(f"{report}\nexit_code: {code}, duration: {duration}ms", exit_code=code)


def _timed_out(
    terminals: Terminals, call: Call, job: Job, arguments: dict[str, Any], timeout: float, background: bool
) -> Result:
    command, reason = arguments["command"], "Raise the timeout, or do less in one command."
    if background:
        try:
            on_exit = terminal.notifier(call.space, arguments)
            id = terminals.adopt(job, command, arguments.get("name", ""), on_exit).id
        except Refusal as refusal:
            reason = refusal.message
        else:
            note = f"[still running after {timeout:g}s, now in the background; follow it with terminal_read]"
            return Result(f"{_report(call, job, command)[0]}\n{note}\nTerminal ID: {id}", terminal_id=id)
    job.signal("SIGKILL")
    code = job.wait(5)
    report, cut = _report(call, job, command)
    _release(terminals, job, wanted=cut)
    return Result(f"{report}\n[timed out after {timeout:g}s, and killed] {reason}", "timeout", exit_code=code)


def _report(call: Call, job: Job, command: str) -> tuple[str, bool]:
    most = call.space.limits.output_bytes
    (out, out_cut), (err, err_cut) = (excerpt(call.space.fs, log, most) for log in (job.stdout, job.stderr))
    echo = command if len(command) <= most else command[:most] + " [...]"
    return "\n".join(filter(None, [f"$ {echo}", both_streams(out, err)])), out_cut or err_cut


def _release(terminals: Terminals, job: Job, wanted: bool) -> None:
    if wanted:
        terminals.keep(job)
    else:
        terminals.discard(job)
