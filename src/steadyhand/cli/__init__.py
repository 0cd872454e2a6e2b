"""The `steadyhand` command."""

import json
import os
import shlex
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TextIO

from steadyhand.cli.arguments import parse
from steadyhand.environment import Environment
from steadyhand.errors import Refusal
from steadyhand.fs import LocalFileSystem, Snapshot, Trash
from steadyhand.tools.options import Hooks, Limits
from steadyhand.tools.result import LONGEST_PATH, Result, printable
from steadyhand.tools.toolbox import Toolbox
from steadyhand.tools.workspace import SuggestedRead

_LIMITS = Limits()
_EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE, which Windows does not name.
_READ_ONLY_TOOLS = ("read", "glob", "grep")
_DEFAULT_TOOLS = ("read", "write", "edit", "glob", "grep")
_FURTHER_TOOLS = ("edit_lines", "replace", "move", "delete", "apply_patch", "checkpoint", "changes", "undo")
_USAGE_CODES = {"invalid_arguments", "invalid_anchor", "invalid_pattern", "overlapping_edits"}


class _CommandLineToolbox(Toolbox):
    @staticmethod
    def _suggest(view: SuggestedRead) -> str:
        path = f"./{view.path}" if view.path.startswith("-") else view.path
        words = ["steadyhand", "read", path, "--offset", str(view.offset)]
        if view.limit:
            words += ["--limit", str(view.limit)]
        if view.anchors:
            words.append("--hashline")
        return shlex.join(words)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code: 0 done, 1 refused or failed, 2 wrong usage."""
    try:
        return _run(parse(list(sys.argv[1:] if argv is None else argv)))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit fails too.
        return _EXIT_BROKEN_PIPE
    except OSError as error:
        _print(f"steadyhand: {error}", sys.stderr)
        return 1


def _run(options: Namespace) -> int:
    setting = os.environ.get("STEADYHAND_TRASH") or None
    folder = None if setting == "off" else setting
    # With the trash off, the `trash` command still reaches what the user's own trash holds.
    trash = False if setting == "off" and options.command != "trash" else folder
    if options.command == "mcp":
        return _serve(options, trash)
    snapshots = []
    with _CommandLineToolbox(trash=trash, limits=_LIMITS) as box:
        if options.command == "trash":
            snapshots = Trash(folder).list()
            result = _run_trash_command(box, snapshots, options)
        else:
            result = _run_tool(box, options)
    _print_result(result, snapshots, options)
    return 2 if result.code in _USAGE_CODES else int(result.is_error)


def _print_result(result: Result, snapshots: list[Snapshot], options: Namespace) -> None:
    if options.json:
        fields = {**asdict(result), "is_error": result.is_error}
        if options.command == "trash" and options.action == "list":
            fields["snapshots"] = [asdict(snapshot) for snapshot in snapshots]
        _print(json.dumps(fields, ensure_ascii=False), sys.stdout)
    elif result.is_error:
        _print(result.text, sys.stderr)
    else:
        if not options.quiet:
            notes = "".join(f"\n{note}" for note in result.notes)
            _print(result.text.removesuffix(notes), sys.stdout)
        for note in result.notes:
            _print(note, sys.stderr)


def _run_tool(box: Toolbox, options: Namespace) -> Result:
    match options.command:
        case "read":
            return box.read(options.file, options.offset, options.limit, options.hashline)
        case "replace":
            return box.edit(options.file, options.old, options.new, options.all)
        case "edit":
            return box.edit_lines(options.file, options.edits)
        case "write":
            return _run_on_input(f"write {printable(options.file)}", partial(box.write, options.file))
        case "patch":
            return _run_on_input("patch", box.apply_patch)
    # The other commands' options are named as their tools' arguments.
    arguments = dict(vars(options))
    for name in ("command", "json", "quiet"):
        del arguments[name]
    return box._call(options.command.removesuffix("-all"), **arguments)


def _run_on_input(subject: str, run_tool: Callable[[str], Result]) -> Result:
    """Run a tool on the text of standard input. `subject` names the call in a failure."""
    failed = f"[{subject} failed, nothing was written] standard input is"
    data = sys.stdin.buffer.read(_LIMITS.write_bytes + 1)  # It may never end.
    if len(data) > _LIMITS.write_bytes:
        return Result(f"{failed} over the limit of {_LIMITS.write_bytes:,} bytes. Write less.", "too_large")
    try:
        return run_tool(data.decode())
    except UnicodeDecodeError as error:
        advice = "Convert it first, for example with iconv."
        return Result(f"{failed} not UTF-8 (byte {error.start}). {advice}", "invalid_utf8")


def _run_trash_command(box: Toolbox, snapshots: list[Snapshot], options: Namespace) -> Result:
    if options.action == "restore":
        real_path = os.path.realpath(options.snapshot)
        ids = [snapshot.id for snapshot in snapshots if snapshot.path == real_path]
        return box.restore(ids[0] if ids else options.snapshot)
    rows = []
    for snapshot in snapshots:
        saved = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(snapshot.time))
        rows.append(f"{snapshot.id}  {saved}  {snapshot.size:>9}  {printable(snapshot.path, LONGEST_PATH)}")
    return Result("\n".join(rows) or "[the trash is empty; STEADYHAND_TRASH names another one]")


def _serve(options: Namespace, trash: str | bool | None) -> int:
    if not os.path.isdir(os.path.expanduser(options.root)):
        _print(f"steadyhand: {printable(options.root)} is not a folder. Give one with --root.", sys.stderr)
        return 2
    try:
        box = _open_served_toolbox(options, trash)
    except (ValueError, Refusal) as error:
        _print(f"steadyhand: {error}", sys.stderr)
        return 2
    with box:
        try:
            from steadyhand.mcp import serve
        except ImportError as error:
            _print(f"steadyhand: {error}. Install the MCP SDK with: pip install 'mcp>=2,<3'", sys.stderr)
            return 2
        serve(box)
    return 0


def _open_served_toolbox(options: Namespace, trash: str | bool | None) -> Toolbox:
    names = _choose_served_tools(options)
    passed = {name: os.environ.get(name) for name in options.pass_env}
    if not all("=" in rule for rule in options.encoding):
        raise ValueError("--encoding takes a glob and an encoding, such as '*.txt=gbk'")
    return Toolbox(
        root=options.root,
        env=Environment.local() if "shell" in names else Environment(LocalFileSystem()),
        trash=trash,
        tools=names,
        hooks=Hooks(resolve_env=lambda _: passed),
        encodings=dict(rule.rsplit("=", 1) for rule in options.encoding),
    )


def _choose_served_tools(options: Namespace) -> list[str]:
    if options.tools is not None:
        names = [name.strip() for name in options.tools.split(",")]
    elif options.read_only:
        names = [*_READ_ONLY_TOOLS]
    elif options.all:
        names = [*_DEFAULT_TOOLS, *_FURTHER_TOOLS]
    else:
        names = [*_DEFAULT_TOOLS]
    if options.shell:
        names.append("shell")
    if options.edit_lines:
        names.append("edit_lines")
    return names


def _print(text: str, stream: TextIO) -> None:
    """Print as UTF-8, whatever the locale: what `read` prints must match the file's bytes in an edit."""
    stream.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
    stream.buffer.flush()
