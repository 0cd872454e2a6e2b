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
from steadyhand.tools.result import Result, printable
from steadyhand.tools.toolbox import Toolbox
from steadyhand.tools.workspace import SuggestedRead

_LIMITS = Limits()
_USAGE_CODES = {"invalid_arguments", "invalid_anchor", "invalid_pattern", "overlapping_edits"}


class _CommandLineToolbox(Toolbox):
    @staticmethod
    def _suggest(view: SuggestedRead) -> str:
        path = f"./{view.path}" if view.path.startswith("-") else view.path
        words = ["steadyhand", "read", path, "--offset", str(view.offset)]
        words += ["--limit", str(view.limit)] if view.limit else []
        return shlex.join([*words, "--hashline"] if view.anchors else words)


def main(argv: Sequence[str] | None = None) -> int:
    """Exit codes: 0 done, 1 refused or failed, 2 wrong usage."""
    try:
        return _run(parse(list(sys.argv[1:] if argv is None else argv)))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit fails too.
        return 141
    except OSError as error:
        _print(f"steadyhand: {error}", sys.stderr)
        return 1


def _run(options: Namespace) -> int:
    folder = os.environ.get("STEADYHAND_TRASH") or None
    is_off = folder == "off"
    folder = None if is_off else folder
    trash = False if is_off and options.command != "trash" else folder
    if options.command == "mcp":
        return _serve(options, trash)
    with _CommandLineToolbox(trash=trash, limits=_LIMITS) as box:
        snapshots = Trash(folder).list() if options.command == "trash" else []
        result = _use_trash(box, snapshots, options) if options.command == "trash" else _use(box, options)
    if options.json:
        fields = {**asdict(result), "is_error": result.is_error}
        if options.command == "trash" and options.action == "list":
            fields["snapshots"] = [asdict(snapshot) for snapshot in snapshots]
        _print(json.dumps(fields, ensure_ascii=False), sys.stdout)
    elif result.is_error:
        _print(result.text, sys.stderr)
    else:
        if not options.quiet:
            _print(result.text.removesuffix("".join(f"\n{note}" for note in result.notes)), sys.stdout)
        for note in result.notes:
            _print(note, sys.stderr)
    return 2 if result.code in _USAGE_CODES else int(result.is_error)


def _use(box: Toolbox, options: Namespace) -> Result:
    match options.command:
        case "read":
            return box.read(options.file, options.offset, options.limit, options.hashline)
        case "replace":
            return box.edit(options.file, options.old, options.new, options.all)
        case "edit":
            return box.edit_lines(options.file, options.edits)
        case "write":
            return _with_input(f"write {printable(options.file)}", partial(box.write, options.file))
        case "patch":
            return _with_input("patch", box.apply_patch)
    # The other commands' options are named as their tools' arguments.
    arguments = {
        name: value for name, value in vars(options).items() if name not in ("command", "json", "quiet")
    }
    return box._call(options.command.removesuffix("-all"), **arguments)


def _with_input(subject: str, use: Callable[[str], Result]) -> Result:
    failed = f"[{subject} failed, nothing was written] standard input is"
    data = sys.stdin.buffer.read(_LIMITS.write_bytes + 1)  # It may never end.
    if len(data) > _LIMITS.write_bytes:
        return Result(f"{failed} over the limit of {_LIMITS.write_bytes:,} bytes. Write less.", "too_large")
    try:
        return use(data.decode())
    except UnicodeDecodeError as error:
        advice = "Convert it first, for example with iconv."
        return Result(f"{failed} not UTF-8 (byte {error.start}). {advice}", "invalid_utf8")


def _use_trash(box: Toolbox, snapshots: list[Snapshot], options: Namespace) -> Result:
    if options.action == "restore":
        real_path = os.path.realpath(options.snapshot)
        return box.restore(
            next((found.id for found in snapshots if found.path == real_path), options.snapshot)
        )
    rows = [
        f"{found.id}  {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(found.time))}  "
        f"{found.size:>9}  {printable(found.path, 4096)}"
        for found in snapshots
    ]
    return Result("\n".join(rows) or "[the trash is empty; STEADYHAND_TRASH names another one]")


def _serve(options: Namespace, trash: str | bool | None) -> int:
    if not os.path.isdir(os.path.expanduser(options.root)):
        _print(f"steadyhand: {printable(options.root)} is not a folder. Give one with --root.", sys.stderr)
        return 2
    try:
        box = _served_toolbox(options, trash)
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


def _served_toolbox(options: Namespace, trash: str | bool | None) -> Toolbox:
    if options.tools is not None:
        names = [name.strip() for name in options.tools.split(",")]
    elif options.read_only:
        names = ["read", "glob", "grep"]
    else:
        names = ["read", "write", "edit", "glob", "grep"]
        if options.all:
            names += [
                "edit_lines",
                "replace",
                "move",
                "delete",
                "apply_patch",
                "checkpoint",
                "changes",
                "undo",
            ]
    names += ["shell"] * options.shell + ["edit_lines"] * options.edit_lines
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


def _print(text: str, stream: TextIO) -> None:
    """Always UTF-8, whatever the locale: what `read` prints must match the file's bytes in an edit."""
    stream.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
    stream.buffer.flush()
