"""The shell tool: its schema, and running a command to its end or its time-out."""

import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.shell import Job
from steadyhand.shell.process import defer_interrupt
from steadyhand.shell.terminals import Terminals
from steadyhand.tools import terminal
from steadyhand.tools.call import Call
from steadyhand.tools.options import Limits
from steadyhand.tools.output import join_streams, list_logs, read_excerpt
from steadyhand.tools.result import Result
from steadyhand.tools.schema import Schema, Tool, object_schema

_LONGEST_ECHO = 200  # Characters. The model has just written the command, and need not read it again.
_KILL_PATIENCE = 5  # Seconds.
_PURPOSE = (
    "Run a shell command: builds, tests, git. For file content prefer read, edit and write. "
    "Each gets a fresh shell and no standard input; a first line `# purpose` titles it. "
    "Variables named like secrets are withheld. Long output is cut to head and tail, "
    "and the result names a file with the rest. "
)


def build_tool(terminals: Terminals, limits: Limits, background: bool) -> Tool:
    """Define the shell tool. Without `background` it has no terminals, and kills at the time-out."""
    properties: dict[str, Schema] = {
        "command": {"type": "string"},
        "cwd": {"type": "string"},
        "timeout": {"type": "number", "minimum": 0, "description": f"Seconds; default {limits.timeout:g}"},
    }
    if not background:
        description = _PURPOSE + "At the time-out the command is killed."
        parameters = object_schema(["command"], **properties)
        return Tool("shell", description, parameters, partial(_run_in_foreground, terminals), reach="command")
    description = _PURPOSE + (
        "At the time-out it keeps running as a background terminal, whose ID is returned. "
        "Start servers with terminal_create; the other actions take that id."
    )
    action = {"type": "string", "enum": ["exec", *terminal.ACTIONS], "description": "Default exec"}
    parameters = object_schema([], action=action, **properties, **terminal.PROPERTIES)
    return Tool("shell", description, parameters, partial(_dispatch, terminals), reach="command")


def _run_in_foreground(terminals: Terminals, call: Call, **arguments: Any) -> Result:
    return _exec(terminals, call, arguments, background=False)


def _dispatch(terminals: Terminals, call: Call, action: str = "exec", **arguments: Any) -> Result:
    if action == "exec":
        return _exec(terminals, call, arguments, background=True)
    return terminal.ACTIONS[action](terminals, call, arguments)


def _exec(terminals: Terminals, call: Call, arguments: dict[str, Any], background: bool) -> Result:
    workspace = call.workspace
    command = terminal.build_command(call, arguments, merge_stderr=False)
    timeout = terminal.choose_timeout(workspace, arguments)
    started = time.monotonic()
    with ExitStack() as on_failure:
        with defer_interrupt():
            job = terminals.start(command)
            on_failure.callback(terminals.discard, job)
        call.cancellation.on_request(partial(terminals.discard, job))
        code = job.wait(timeout)
        duration = time.monotonic() - started
        if not terminals.owns(job):
            raise Refusal(
                "cancelled", "the call was cancelled, and the command killed. Run it again if needed."
            )
        if code is None:
            result = _handle_timeout(terminals, call, job, arguments, timeout=timeout, background=background)
            on_failure.pop_all()
            return replace(result, duration=duration, timed_out=True)
        lingers = job.is_alive()  # Asked first: once nothing is alive, the logs are complete.
        ending = f"exit_code: {code}, duration: {duration * 1000:.0f}ms"
        if lingers:
            log_names = " and ".join(list_logs(job))
            ending = f"[it left processes running; {log_names} will get their output]\n{ending}"
        result = _report(call, job, command.text, ending)
        on_failure.pop_all()
    if code == 0 and workspace.hooks.after_exec:
        call.after_hooks.append(partial(workspace.hooks.after_exec, command.text))
    logs = _release(terminals, job, wanted=result.truncated or lingers)
    return replace(result, exit_code=code, duration=duration, logs=logs)


def _handle_timeout(
    terminals: Terminals, call: Call, job: Job, arguments: dict[str, Any], timeout: float, background: bool
) -> Result:
    """Make a command that is still running a terminal, or kill it if that cannot be done."""
    command = arguments["command"]
    reason = "Raise the timeout, or do less in one command."
    if background:
        try:
            on_exit = terminal.make_exit_notifier(call.workspace, arguments)
            id = terminals.adopt(job, command, arguments.get("name", ""), on_exit).id
        except Refusal as refusal:
            reason = refusal.message
        else:
            note = f"[still running after {timeout:g}s, now in the background; follow it with terminal_wait]"
            result = _report(call, job, command, f"{note}\nTerminal ID: {id}")
            return replace(result, terminal_id=id, logs=list_logs(job))
    job.signal("SIGKILL")
    code = job.wait(_KILL_PATIENCE)
    result = _report(call, job, command, f"[timed out after {timeout:g}s, and killed] {reason}")
    return replace(result, code="timeout", exit_code=code, logs=_release(terminals, job, result.truncated))


def _report(call: Call, job: Job, command: str, ending: str) -> Result:
    fs = call.workspace.fs
    max_bytes = call.workspace.limits.output_bytes
    out, out_cut = read_excerpt(fs, job, job.stdout, max_bytes)
    err, err_cut = read_excerpt(fs, job, job.stderr, max_bytes)
    if len(command) > _LONGEST_ECHO:
        command = command.lstrip().partition("\n")[0][: _LONGEST_ECHO // 2] + " [...]"
    text = "\n".join(filter(None, [f"$ {command}", join_streams(out, err), ending]))
    return Result(text, stdout=out, stderr=err, truncated=out_cut or err_cut)


def _release(terminals: Terminals, job: Job, wanted: bool) -> tuple[str, ...]:
    """Keep a job that has ended if its logs are `wanted`, or else discard it. Return the logs that remain."""
    if wanted:
        terminals.keep(job)
        return list_logs(job)
    terminals.discard(job)
    return ()
