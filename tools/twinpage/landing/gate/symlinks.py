"""The gate's step for symbolic links that twinpage will not follow."""

from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep
from twinpage.messages.errors import Unreadable
from twinpage.messages.wording import count, listing
from twinpage.project.pairs import RECORDS
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.own_files import REPLACE_THE_LINK


def symlink_steps(merge: TrialMerge) -> list[GateStep]:
    """Name the links that the branch adds, changes or breaks and that may not be followed, if there are any.

    One among the docs blocks. Elsewhere it only warns, since code may have its own use for such a link.
    """
    faults = {}
    for link in merge.links:
        try:
            merge.after.tree.follow(link)
        except Unreadable as error:
            if link in merge.touched or merge.before.tree.real_path(link) != link:
                faults[link] = f"{link} {error.message}"
    if not faults:
        return []
    folders = _docs_folders(merge.after)
    is_in_docs = any(is_markdown(link) or link.partition("/")[0] in folders for link in faults)
    notes = list(faults.values())
    if len(notes) == 1:
        detail = notes.pop()
    else:
        detail = f"{count(len(faults), 'symbolic link')} may not be followed: {listing(list(faults))}"
    return [GateStep("symlinks", "blocked" if is_in_docs else "warning", detail, (*notes, REPLACE_THE_LINK))]


def _docs_folders(project: Project) -> set[str]:
    """Return the top folders that hold pages or records. A README does not make its folder one."""
    folders = {"docs", RECORDS}
    for pair in project.pairs:
        if pair.kind != "readme":
            folders.update(path.partition("/")[0] for path in (pair.source, pair.target))
    return folders
