"""Parsing the command line."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import Any

from steadyhand.version import version

_JSON_HELP = "print the result, or the failure, as one JSON object"
_EDIT_USAGE = (
    "steadyhand edit FILE [ANCHOR[..ANCHOR] TEXT]... "
    "[--delete A[..B]] [--after A TEXT] [--before A TEXT] [-q]"
)
_REPLACE_USAGE = "steadyhand replace FILE OLD NEW [--all]"


class _PrintVersion(Action):
    """Looks the version up only when asked, as that takes longer than most commands."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        print(f"steadyhand {version()}")
        parser.exit()


def parse(words: list[str]) -> Namespace:
    """Parse the words after `steadyhand`. Like argparse, this exits after help or a usage error."""
    parser = ArgumentParser(
        prog="steadyhand",
        description="Read and change files without ever damaging one.",
        epilog="A file that is overwritten or deleted goes to the trash. Set STEADYHAND_TRASH to a folder to "
        "keep there what every change replaces, edits too, or to off to keep nothing.",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
    parser.add_argument("--json", action="store_true", help=_JSON_HELP)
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
        help="replace literal text in one file",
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
    _add_search(commands)
    _add_replace_all(commands)
    _add_moves(commands)
    trash = commands.add_parser("trash", help="list or restore what changes replaced")
    actions = trash.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="newest first")
    restore = actions.add_parser("restore", help="put a snapshot back")
    restore.add_argument("snapshot", metavar="ID|FILE", help="a file stands for its newest snapshot")
    for command in [*commands.choices.values(), *actions.choices.values()]:
        command.add_argument("--json", action="store_true", default=SUPPRESS, help=_JSON_HELP)
    _add_mcp(commands)
    # These two take text that may start with "-", which argparse would read as an option.
    as_json = words[:1] == ["--json"]
    match words[1:] if as_json else words:
        case ["edit", *rest]:
            return _parse_edit(edit, rest, as_json)
        case ["replace", *rest]:
            return _parse_replace(replace, rest, as_json)
    return parser.parse_args(words)


def _add_search(commands: Any) -> None:
    glob = commands.add_parser("glob", help="list the files that a pattern names")
    grep = commands.add_parser("grep", help="print the lines that match a regular expression")
    for command in (glob, grep):
        command.add_argument("pattern", metavar="PATTERN")
        command.add_argument("path", nargs="?", metavar="PATH", help="where to look (default: here)")
        command.add_argument("--ignored", action="store_true", help="include what .gitignore names")
        command.add_argument("--offset", type=int, metavar="N", help="the results to skip")
        command.add_argument("--limit", type=int, metavar="N", help="the most results to print")
    grep.add_argument("-g", "--glob", help="search only these files")
    grep.add_argument("-C", "--context", type=int, metavar="N", help="lines to show around each match")
    grep.add_argument("-i", "--ignore-case", action="store_true")
    grep.add_argument("-F", "--literal", action="store_true", help="the pattern is plain text")
    grep.add_argument("-l", "--files-only", action="store_true", help="print only the paths")


def _add_replace_all(commands: Any) -> None:
    command = commands.add_parser("replace-all", help="replace text in every file below a folder, or in none")
    command.add_argument("old_text", metavar="OLD")
    command.add_argument("new_text", metavar="NEW")
    command.add_argument("path", nargs="?", metavar="PATH", help="where to look (default: here)")
    command.add_argument("-g", "--glob", help="change only these files")
    command.add_argument("-w", "--whole-word", action="store_true", help="leave longer words alone")
    command.add_argument("-E", "--regex", action="store_true", help="OLD is a regular expression")
    command.add_argument("-i", "--ignore-case", action="store_true")
    command.add_argument("--ignored", action="store_true", help="include what .gitignore names")


def _add_moves(commands: Any) -> None:
    move = commands.add_parser("move", help="move or rename a file or folder")
    move.add_argument("source", metavar="SOURCE")
    move.add_argument("destination", metavar="DESTINATION")
    move.add_argument("--overwrite", action="store_true", help="replace a file at the destination")
    delete = commands.add_parser("delete", help="delete a file or folder")
    delete.add_argument("path", metavar="PATH")
    commands.add_parser("patch", help="apply the patch on standard input to all its files, or to none")


def _add_mcp(commands: Any) -> None:
    mcp = commands.add_parser(
        "mcp",
        help="serve the tools over MCP on standard input and output",
        description="Offers read, write, edit, glob and grep, unless told otherwise.",
    )
    mcp.add_argument("--root", default=".", metavar="DIR", help="confines the file tools (default: here)")
    choice = mcp.add_mutually_exclusive_group()
    choice.add_argument(
        "--all",
        action="store_true",
        help="offer every tool but the shell",
    )
    choice.add_argument("--read-only", action="store_true", help="offer only read, glob and grep")
    choice.add_argument("--tools", metavar="NAME,...", help="offer these tools")
    mcp.add_argument("--shell", action="store_true", help="also offer the shell, which is not confined")
    mcp.add_argument(
        "--pass-env",
        action="append",
        default=[],
        metavar="NAME",
        help="give commands this variable, although it is named like a secret; may be repeated",
    )
    mcp.add_argument("--edit-lines", action="store_true", help="also offer edit_lines")
    mcp.add_argument(
        "--encoding",
        action="append",
        default=[],
        metavar="GLOB=NAME",
        help="such as '*.txt=gbk'; may be repeated",
    )


def _parse_edit(parser: ArgumentParser, words: list[str], as_json: bool) -> Namespace:
    """Parse the words after `edit`, where a text is taken as it is even if it looks like an option."""
    options = Namespace(command="edit", file=None, edits=[], quiet=False, json=as_json)
    rest = iter(words)

    def take_next(word: str, wanted: str) -> str:
        value = next(rest, None)
        if value is None:
            parser.error(f"{word} needs {wanted}")
        return value

    for word in rest:
        if word in ("-q", "--quiet"):
            options.quiet = True
        elif word == "--json":
            options.json = True
        elif word == "--delete":
            options.edits.append({"op": "delete", "at": take_next(word, "an anchor")})
        elif word in ("--after", "--before"):
            at = take_next(word, "an anchor")
            options.edits.append({"op": word[2:], "at": at, "text": take_next(f"{word} {at}", "a text")})
        elif word == "--" and options.file is None:
            options.file = take_next(word, "a file")
        elif word.startswith("-"):
            parser.parse_args([word])  # Prints the help, or rejects the option.
        elif options.file is None:
            options.file = word
        else:
            text = take_next(word, "a text; to remove lines, use --delete")
            options.edits.append({"op": "replace", "at": word, "text": text})
    if options.file is None or not options.edits:
        parser.error("give a file and at least one edit")
    return options


def _parse_replace(parser: ArgumentParser, words: list[str], as_json: bool) -> Namespace:
    """Parse the words after `replace`."""
    if words[:1] in (["-h"], ["--help"]):
        parser.parse_args(words[:1])
    # Three words are always FILE OLD NEW, whatever they look like. Only a word to spare is an option.
    flags = set()
    required = 4 if words[:1] == ["--"] else 3
    while len(words) > required and words[-1] in ("--all", "--json"):
        flags.add(words.pop())
    for option in ("--", "--all", "--json"):
        if len(words) > 3 and option in words:
            words.remove(option)
            flags.add(option)
    if len(words) != 3:
        parser.error("give FILE, OLD and NEW")
    file, old, new = words
    return Namespace(
        command="replace",
        file=file,
        old=old,
        new=new,
        all="--all" in flags,
        quiet=False,
        json=as_json or "--json" in flags,
    )
