"""The apply_patch tool."""

import errno

from steadyhand.errors import Refusal
from steadyhand.fs.errors import os_error
from steadyhand.fs.mutation import load_for_change
from steadyhand.fs.net_changes import find_net_changes
from steadyhand.fs.stage import Stage
from steadyhand.text.encoding import to_editable, to_stored
from steadyhand.text.hunks import apply_hunks, build_new_file
from steadyhand.text.patch import FilePatch, parse_patch
from steadyhand.tools.call import Call
from steadyhand.tools.move import stage_delete, stage_move
from steadyhand.tools.result import Result, limit_rows, plural, printable
from steadyhand.tools.schema import Tool, object_schema

_LETTERS = {"Add": "A", "Delete": "D", "Update": "M"}
_DESCRIPTION = """\
Add, update, move and delete several files at once: all of them change, or none. The form is:
*** Begin Patch
*** Add File: new.py
+each line of it
*** Update File: app.py
*** Move to: main.py
@@ def enclosing_function():
 a line that stays
-a line to remove
+a line to add
*** Delete File: old.py
*** End Patch
Move to and the text after @@ are optional. Begin each hunk with @@, in file order, and end one with \
*** End of File if it must be at the end. Lines must match exactly, and at one place only: give about three \
lines of context. A hunk must lie in the block that its @@ line opens. Line endings are kept."""


def build_tool() -> Tool:
    """Define the apply_patch tool."""
    parameters = object_schema(["patch"], patch={"type": "string"})
    return Tool("apply_patch", _DESCRIPTION, parameters, run, changes_file=True, reach="tree")


def run(call: Call, patch: str) -> Result:
    """Parse a patch and apply it."""
    max_bytes = call.workspace.limits.write_bytes
    if len(patch.encode(errors="surrogatepass")) > max_bytes:  # A lone surrogate is refused later.
        raise Refusal("too_large", f"the patch is over the limit of {max_bytes:,} bytes. Send it in parts.")
    return apply_sections(call, parse_patch(patch))


def apply_sections(call: Call, sections: list[FilePatch]) -> Result:
    """Apply what a patch does to each file, to all of them or none."""
    deleted: set[str] = set()

    def arrange(stage: Stage) -> None:
        for section in _put_deletions_first(sections):
            try:
                _ACTIONS[section.action](call, stage, section)
            except Refusal as refusal:
                raise Refusal(refusal.code, f"{printable(section.path)}: {refusal.message}") from None
        call.quoted_paths = {step.path for step in stage.steps()} - stage.deleted
        deleted.update(stage.deleted)

    changed = find_net_changes(call.stage(arrange))
    for change in changed:
        # In a file that was deleted and added again, none of the old text is left.
        was_recreated = change.origin == change.path and change.path in deleted
        if was_recreated and change.after and change.after.kind == "file":
            call.workspace.seen.note_written(change.path, change.after.data)
    paths = call.workspace.names_of(changed)
    rows = [
        f"[patched {plural(len(paths), 'file')}]",
        *limit_rows([_format_row(section) for section in sections]),
    ]
    return Result("\n".join(rows), paths=paths, count=len(paths))


def _put_deletions_first(sections: list[FilePatch]) -> list[FilePatch]:
    """Move deletions to the front, as one may free a name that an earlier section needs.

    A deletion stays behind the sections on its own file.
    """
    named: set[str | None] = set()
    early: list[FilePatch] = []
    late: list[FilePatch] = []
    for section in sections:
        if section.action == "Delete" and section.path not in named:
            early.append(section)
        else:
            late.append(section)
        named |= {section.path, section.move_to}
    return early + late


def _add(call: Call, stage: Stage, section: FilePatch) -> None:
    real_path = call.workspace.locate_entry(section.path, stage)
    if section.path.endswith("/"):
        raise os_error(errno.EISDIR, real_path)
    if stage.lstat(real_path):
        if _holds_files(stage, real_path):
            raise Refusal("exists", "it exists already. Update it, or delete it earlier in the patch.")
        call.workspace.refuse_working_directory(real_path)
        stage.remove_tree(real_path)  # Folders with no file left in them.
    stage.makedirs(stage.paths.dirname(real_path))
    stage.replace(
        real_path, to_stored(build_new_file(section.hunks[0]), call.workspace.encoding_of(real_path)), None
    )


def _holds_files(stage: Stage, top: str) -> bool:
    """Return whether there is anything but folders at a path or below it."""
    for path in stage.list_tree(top):
        stat = stage.lstat(path)
        if stat and stat.kind != "directory":
            return True
    return False


def _delete(call: Call, stage: Stage, section: FilePatch) -> None:
    real_path = call.workspace.locate_entry(section.path, stage)
    stat = stage.lstat(real_path)
    if stat is None or stat.kind == "directory":
        raise os_error(errno.EISDIR if stat else errno.ENOENT, real_path)
    stage_delete(call, stage, real_path)


def _update(call: Call, stage: Stage, section: FilePatch) -> None:
    workspace = call.workspace
    real_path = workspace.locate(section.path, reading=False, fs=stage)
    old = load_for_change(stage, real_path, workspace.limits.edit_bytes)
    if old is None:
        raise os_error(errno.ENOENT, real_path)
    if section.hunks:
        encoding = workspace.encoding_of(real_path)
        text = apply_hunks(to_editable(old.data, encoding), section.hunks, section.appends)
        stage.replace(real_path, to_stored(text, encoding), old.data)
    if section.move_to is not None and section.move_to != section.path:
        stage_move(call, stage, section.path, section.move_to, overwrite=False)


def _format_row(section: FilePatch) -> str:
    path = printable(section.path)
    if section.move_to:
        return f"R {path} -> {printable(section.move_to)}"
    return f"{_LETTERS[section.action]} {path}"


_ACTIONS = {"Add": _add, "Delete": _delete, "Update": _update}
