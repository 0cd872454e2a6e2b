"""The gate's step for symbolic links that twinpage will not follow."""

from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep, Status
from twinpage.messages.errors import Unreadable
from twinpage.messages.wording import count, listing
from twinpage.project.pairs import RECORDS
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.own_files import REPLACE_THE_LINK


def judge_symlinks(merge: TrialMerge) -> GateStep | None:
    """Report the links that the branch adds, changes or breaks and that may not be followed.

    One among the docs blocks. Elsewhere it only warns, since code may have its own use for such a link.
    With no such link there is no step.
    """
    problems = _find_bad_links(merge)
    if not problems:
        return None
    docs_folders = _find_docs_folders(merge.after)
    is_in_docs = any(is_markdown(link) or _get_top_folder(link) in docs_folders for link in problems)
    status: Status = "blocked" if is_in_docs else "warning"
    if len(problems) == 1:
        [problem] = problems.values()
        return GateStep("symlinks", status, problem, (REPLACE_THE_LINK,))
    detail = f"{count(len(problems), 'symbolic link')} may not be followed: {listing(list(problems))}"
    return GateStep("symlinks", status, detail, (*problems.values(), REPLACE_THE_LINK))


def _find_bad_links(merge: TrialMerge) -> dict[str, str]:
    """Return what is wrong with each link for which the branch is to blame."""
    problems = {}
    for link in merge.links:
        try:
            merge.after.tree.follow(link)
        except Unreadable as error:
            if link in merge.touched or merge.before.tree.real_path(link) != link:  # It worked on the base.
                problems[link] = f"{link} {error.message}"
    return problems


def _find_docs_folders(project: Project) -> set[str]:
    """Return the top folders that hold pages or records. A README does not make its folder one."""
    folders = {"docs", RECORDS}
    for pair in project.pairs:
        if pair.kind != "readme":
            folders.add(_get_top_folder(pair.source))
            folders.add(_get_top_folder(pair.target))
    return folders


def _get_top_folder(path: str) -> str:
    return path.partition("/")[0]
