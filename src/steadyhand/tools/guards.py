"""What a change may not do: touch git's own files, or discard what the model was never shown."""

from collections.abc import Iterable

from steadyhand.errors import Refusal
from steadyhand.fs import FileSystem
from steadyhand.text.encoding import line_number_at, to_displayed, to_editable
from steadyhand.tools.result import printable
from steadyhand.tools.seen import SeenFile
from steadyhand.tools.workspace import SuggestedRead, Workspace


def refuse_git_folders(workspace: Workspace, paths: Iterable[str]) -> None:
    """Refuse any path in a git folder, where a hook or a setting would run as a command.

    The folder that the host chose as the root is exempt.
    """
    fs = workspace.fs
    allowed = {workspace.root or workspace.cwd}
    for path in paths:
        entry = path
        while entry not in allowed and entry != fs.paths.dirname(entry):
            if fs.paths.basename(entry).casefold() == ".git" or _is_git_folder(fs, entry):
                raise Refusal(
                    "permission_denied",
                    f"{printable(workspace.name_of(entry))} belongs to git, and the file tools never change "
                    "it. Use a git command, or ask the user.",
                )
            allowed.add(entry)
            entry = fs.paths.dirname(entry)


def _is_git_folder(fs: FileSystem, path: str) -> bool:
    """Return whether this is a bare repository, or the folder that a `.git` link or file leads to."""
    return all(fs.lstat(fs.paths.join(path, name)) for name in ("HEAD", "objects", "refs"))


def refuse_lost_characters(
    workspace: Workspace, real_path: str, data: bytes, content: str, guarded: bool
) -> None:
    """Refuse to overwrite a file with what was read of it, if some of its bytes are not text.

    Those were shown as U+FFFD, so writing them back would destroy them.
    """
    seen_file = workspace.seen.get(real_path)
    was_read = (
        guarded
        and seen_file is not None
        and seen_file.was_read
        and not workspace.seen.is_stale(real_path, data)
    )
    if (was_read or "\ufffd" in content) and not workspace.seen.is_all_shown(real_path, data):
        to_editable(data, workspace.encoding_of(real_path))  # Refuses a file that is not text.


def describe_unseen_change(workspace: Workspace, real_path: str, data: bytes) -> str | None:
    """Return what to tell a model that would discard someone else's change unseen, or None."""
    seen_file = workspace.seen.get(real_path)
    name = printable(workspace.name_of(real_path))
    if workspace.seen.is_stale(real_path, data):
        return f"{name} has changed since it was last read. Read it again, and keep that change."
    if seen_file and seen_file.may_hide_change and seen_file.unshown:
        rest = _suggest_reading_on(workspace, real_path, data, seen_file)
        return f"{name} has changed, and only part of it was read since. To see the rest: {rest}"
    return None


def describe_unseen_part(workspace: Workspace, real_path: str, data: bytes) -> str | None:
    """Return what to tell a model that would write over a file that it has read only in part, or None."""
    seen_file = workspace.seen.get(real_path)
    if not (seen_file and seen_file.was_read_in_part):
        return None
    return (
        f"only part of {printable(workspace.name_of(real_path))} was shown, and the rest would be lost. "
        "Edit it instead, or delete it first if all of it should go. "
        f"To see the rest: {_suggest_reading_on(workspace, real_path, data, seen_file)}"
    )


def _suggest_reading_on(workspace: Workspace, real_path: str, data: bytes, seen_file: SeenFile) -> str:
    """Return the read that begins at the first line which was not shown."""
    offset, _ = seen_file.unshown[0]
    line = line_number_at(to_displayed(data, workspace.encoding_of(real_path)), offset)
    return workspace.suggest(SuggestedRead(workspace.name_of(real_path), line, None, anchors=False))
