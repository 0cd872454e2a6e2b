"""What a change may not do: touch git's own files, or discard what the model was never shown."""

from collections.abc import Iterable

from steadyhand.errors import Refusal
from steadyhand.fs import FileSystem
from steadyhand.text.encoding import as_shown, line_at, to_editable
from steadyhand.tools.result import printable
from steadyhand.tools.workspace import View, Workspace


def refuse_git_folders(space: Workspace, paths: Iterable[str]) -> None:
    """A hook or a setting written there would run as a command. The folder that the host chose is exempt."""
    fs = space.fs
    cleared = {space.root or space.cwd}
    for path in paths:
        entry = path
        while entry not in cleared and entry != fs.paths.dirname(entry):
            if fs.paths.basename(entry).casefold() == ".git" or _is_git_folder(fs, entry):
                raise Refusal(
                    "permission_denied",
                    f"{printable(space.name_of(entry))} belongs to git, and the file tools never change it. "
                    "Use a git command, or ask the user.",
                )
            cleared.add(entry)
            entry = fs.paths.dirname(entry)


def _is_git_folder(fs: FileSystem, path: str) -> bool:
    """A bare repository, or the folder that a `.git` link or file leads to."""
    return all(fs.lstat(fs.paths.join(path, name)) for name in ("HEAD", "objects", "refs"))


def refuse_lost_characters(space: Workspace, real: str, data: bytes, content: str, guarded: bool) -> None:
    """Bytes that are not text are shown as U+FFFD, so writing back what was read would destroy them."""
    sight = space.seen.get(real)
    was_read = guarded and sight is not None and sight.was_read and not space.seen.is_stale(real, data)
    if (was_read or "\ufffd" in content) and not space.seen.is_all_shown(real, data):
        to_editable(data, space.encoding_of(real))


def unseen_change(space: Workspace, real: str, data: bytes) -> str | None:
    """What to tell a model that would discard someone else's change unseen, if it would."""
    sight, name = space.seen.get(real), printable(space.name_of(real))
    if space.seen.is_stale(real, data):
        return f"{name} has changed since it was last read. Read it again, and keep that change."
    if sight and sight.holds_change and sight.unshown:
        rest = _how_to_read_on(space, real, data, sight.unshown[0][0])
        return f"{name} has changed, and only part of it was read since. To see the rest: {rest}"
    return None


def unseen_part(space: Workspace, real: str, data: bytes) -> str | None:
    """What to tell a model that would write over a file of which it has read only a part, if it would."""
    sight = space.seen.get(real)
    if not (sight and sight.was_read and sight.unshown):
        return None
    return (
        f"only part of {printable(space.name_of(real))} was shown, and the rest would be lost. Edit it "
        "instead, or delete it first if all of it should go. "
        f"To see the rest: {_how_to_read_on(space, real, data, sight.unshown[0][0])}"
    )


def _how_to_read_on(space: Workspace, real: str, data: bytes, offset: int) -> str:
    line = line_at(as_shown(data, space.encoding_of(real)), offset)
    return space.suggest(View(space.name_of(real), line, None, anchors=False))
