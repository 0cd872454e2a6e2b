"""The `steadyhand` command."""

import os
import shlex
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TextIO

from steadyhand.fs import Trash
from steadyhand.tools.options import Limits
from steadyhand.tools.result import Result, printable
from steadyhand.tools.toolbox import Toolbox
from steadyhand.tools.workspace import View

_LIMITS = Limits()
_USAGE_CODES = {"invalid_arguments", "invalid_anchor", "overlapping_edits"}
_EDIT_USAGE = (
    "steadyhand edit FILE [ANCHOR[..ANCHOR] TEXT]... "
    "[--delete A[..B]] [--after A TEXT] [--before A TEXT] [-q]"
)
_REPLACE_USAGE = "steadyhand replace FILE OLD NEW [--all]"


class _CommandLineToolbox(Toolbox):
    @staticmethod
    def _suggest(view: View) -> str:
        path = f"./{view.path}" if view.path.startswith("-") else view.path
        words = ["steadyhand", "read", path, "--offset", str(view.offset)]
        words += ["--limit", str(view.limit)] if view.limit else []
        return shlex.join([*words, "--hashline"] if view.anchors else words)


def main(argv: Sequence[str] | None = None) -> int:
    """Exit codes: 0 done, 1 refused or failed, 2 wrong usage."""
    try:
        return _run(_parse(list(sys.argv[1:] if argv is None else argv)))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit fails too.
        return 141
    except OSError as error:
        _print(f"steadyhand: {error}", sys.stderr)
        return 1


def _parse(words: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="steadyhand",
        description="Read and change files without ever damaging one.",
        epilog="Set STEADYHAND_TRASH to a folder to keep there what each change replaces.",
    )
    parser.set_defaults(quiet=False)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    read = commands.add_parser("read", help="print numbered lines")
    read.add_argument("file", metavar="FILE")
    read.add_argument("--hashline", action="store_true", help="print LINE:HASH:TEXT, for `edit`")
    read.add_argument("--offset", type=int, default=1, metavar="N", help="the first line, from 1")
    read.add_argument("--limit", type=int, metavar="N", help="the most lines to print")
    write = commands.add_parser("write", help="create or overwrite a file with standard input")
    write.add_argument("file", metavar="FILE")
    replace = commands.add_parser(
        "replace",
        help="replace literal text",
        usage=_REPLACE_USAGE,
        description="OLD must occur exactly once; --all replaces every occurrence.",
    )
    edit = commands.add_parser(
        "edit",
        help="change lines by anchor",
        usage=_EDIT_USAGE,
        description="Anchors are the LINE:HASH that `read --hashline` prints. All edits apply, or none. "
        "The changed lines are printed with their new anchors, unless -q is given.",
    )
    trash = commands.add_parser("trash", help="list or restore what changes replaced")
    actions = trash.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="newest first")
    restore = actions.add_parser("restore", help="put a snapshot back")
    restore.add_argument("snapshot", metavar="ID|FILE", help="a file stands for its newest snapshot")
    mcp = commands.add_parser("mcp", help="serve the tools over MCP on standard input and output")
    mcp.add_argument("--root", default=".", metavar="DIR", help="confines the file tools (default: here)")
    mcp.add_argument("--shell", action="store_true", help="also offer the shell, which is not confined")
    mcp.add_argument("--edit-lines", action="store_true", help="also offer edit_lines")
    # These two take text that may start with "-", which argparse would read as an option.
    if words[:1] == ["edit"]:
        return _parse_edit(edit, words[1:])
    if words[:1] == ["replace"]:
        return _parse_replace(replace, words[1:])
    return parser.parse_args(words)


def _parse_edit(parser: ArgumentParser, words: list[str]) -> Namespace:
    options = Namespace(command="edit", file=None, edits=[], quiet=False)
    rest = iter(words)

    def following(word: str, wanted: str) -> str:
        found = next(rest, None)
        return parser.error(f"{word} needs {wanted}") if found is None else found

    for word in rest:
        if word in ("-q", "--quiet"):
            options.quiet = True
        elif word == "--delete":
            options.edits.append({"op": "delete", "at": following(word, "an anchor")})
        elif word in ("--after", "--before"):
            at = following(word, "an anchor")
            options.edits.append({"op": word[2:], "at": at, "text": following(f"{word} {at}", "a text")})
        elif word == "--" and options.file is None:
            options.file = following(word, "a file")
        elif word.startswith("-"):
            parser.parse_args([word])  # Prints the help, or rejects the option.
        elif options.file is None:
            options.file = word
        else:
            text = following(word, "a text; to remove lines, use --delete")
            options.edits.append({"op": "replace", "at": word, "text": text})
    if options.file is None or not options.edits:
        parser.error("give a file and at least one edit")
    return options


def _parse_replace(parser: ArgumentParser, words: list[str]) -> Namespace:
    if words[:1] in (["-h"], ["--help"]):
        parser.parse_args(words[:1])
    # Three words are always FILE OLD NEW, whatever they look like. Only a word to spare is an option.
    every = len(words) > 3 + (words[:1] == ["--"]) and words[-1] == "--all"
    words = words[:-1] if every else words
    for option in ("--", "--all"):
        if len(words) > 3 and option in words:
            words.remove(option)
            every |= option == "--all"
    if len(words) != 3:
        parser.error("give FILE, OLD and NEW")
    return Namespace(command="replace", file=words[0], old=words[1], new=words[2], all=every, quiet=False)


def _run(options: Namespace) -> int:
    folder = os.environ.get("STEADYHAND_TRASH")
    trash = Trash(folder) if folder or options.command == "trash" else None
    if options.command == "mcp":
        return _serve(options, trash)
    with _CommandLineToolbox(trash=trash, limits=_LIMITS) as box:
        result = (
            _use_trash(box, trash, options) if trash and options.command == "trash" else _use(box, options)
        )
    if result.is_error:
        _print(result.text, sys.stderr)
        return 2 if result.code in _USAGE_CODES else 1
    if not options.quiet:
        _print(result.text, sys.stdout)
    return 0


def _use(box: Toolbox, options: Namespace) -> Result:
    if options.command == "read":
        return box.read(options.file, options.offset, options.limit, options.hashline)
    if options.command == "replace":
        return box.edit(options.file, options.old, options.new, options.all)
    if options.command == "edit":
        return box.edit_lines(options.file, options.edits)
    return _write_input(box, options.file)


def _write_input(box: Toolbox, file: str) -> Result:
    failed = f"[write {printable(file)} failed, nothing was written] standard input is"
    data = sys.stdin.buffer.read(_LIMITS.write_bytes + 1)  # It may never end.
    if len(data) > _LIMITS.write_bytes:
        return Result(f"{failed} over the limit of {_LIMITS.write_bytes:,} bytes. Write less.", "too_large")
    try:
        return box.write(file, data.decode())
    except UnicodeDecodeError as error:
        advice = "Convert it first, for example with iconv."
        return Result(f"{failed} not UTF-8 (byte {error.start}). {advice}", "invalid_utf8")


def _use_trash(box: Toolbox, trash: Trash, options: Namespace) -> Result:
    if options.action == "restore":
        real = os.path.realpath(options.snapshot)
        return box.restore(next((found.id for found in trash.list() if found.path == real), options.snapshot))
    rows = [
        f"{found.id}  {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(found.time))}  "
        f"{found.size:>9}  {printable(found.path, 4096)}"
        for found in trash.list()
    ]
    return Result("\n".join(rows) or f"[no snapshots in {trash.folder}; STEADYHAND_TRASH names the folder]")


def _serve(options: Namespace, trash: Trash | None) -> int:
    if not os.path.isdir(os.path.expanduser(options.root)):
        _print(f"steadyhand: {printable(options.root)} is not a folder. Give one with --root.", sys.stderr)
        return 2
    try:
        from steadyhand.mcp import serve
    except ImportError as error:
        _print(f"steadyhand: {error}. Install the MCP SDK with: pip install 'mcp>=2,<3'", sys.stderr)
        return 2
    serve(options.root, shell=options.shell, edit_lines=options.edit_lines, trash=trash)
    return 0


def _print(text: str, stream: TextIO) -> None:
    """Always UTF-8, whatever the locale: what `read` prints must match the file's bytes in an edit."""
    stream.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
    stream.buffer.flush()
