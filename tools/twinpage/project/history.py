"""The versions that each page has had, from one `git log`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from twinpage.project.git import Git
from twinpage.project.patterns import MARKDOWN_ENDINGS, is_markdown


class Version(NamedTuple):
    step: int
    """The commit's place in the history, from 0. Files that changed together share it."""
    commit: str
    blob: str | None
    """None where the file was deleted."""


def page_versions(git: Git, revisions: str, also: Iterable[str] = ()) -> dict[str, list[Version]]:
    """Each Markdown file's first-parent history, oldest first, following renames.

    `also` names files that count whatever their ending.
    """
    patterns = [f":(icase)*{ending}" for ending in MARKDOWN_ENDINGS]
    patterns += [f":(literal){path}" for path in also if not is_markdown(path)]
    options = "--first-parent --diff-merges=first-parent --root --reverse --raw -z -M --no-abbrev --format=%H"
    log = git.run("log", *options.split(), revisions, "--", *patterns, env={"GIT_LITERAL_PATHSPECS": "0"})

    versions: dict[str, list[Version]] = defaultdict(list)
    fields = iter(log.split("\0"))
    step, commit = -1, ""
    for field in fields:
        words = field.split()
        if len(words) == 1:
            step, commit = step + 1, words[0]
        elif words:
            _, _, _, blob, status = words
            path = next(fields)
            if status.startswith("R"):
                earlier, path = versions.pop(path, []), next(fields)
                versions[path] = earlier
            versions[path].append(Version(step, commit, None if status == "D" else blob))
    return dict(versions)
