"""Keep a translation from replacing another page behind a link, or text that git could not bring back."""

import shlex
from contextlib import suppress

from twinpage.markdown.blocks import MEND_FRONT_MATTER
from twinpage.markdown.parse.parser import parse
from twinpage.messages.errors import Unreadable
from twinpage.messages.wording import count
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.answers import Receipts
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.outcome import Problem
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.records import target_fingerprints


def find_danger(project: Project, job: PairJob, receipts: Receipts, *, force: bool) -> Problem | None:
    """Return why a pair must not be written, if there is a reason. Ask before any answer is paid for."""
    if not (job.is_due or job.comparison.pair.mode.owns_target):
        return None
    if problem := _check_front_matter(job.comparison):
        return problem
    for draft in job.drafts:
        if problem := _check_link(project, draft.pair):
            return problem
    target_draft = job.drafts[0]
    if job.afresh and not force and not target_draft.hand_edits:
        return _check_unsaved_text(project, job.comparison, target_draft, receipts)
    return None


def find_saved_blocks(project: Project, comparison: Comparison) -> set[str]:
    """Return the target's fingerprints in the last commit and the index. Outside git, the record must do."""
    if project.git is None:
        return target_fingerprints(comparison.record) if comparison.stored else set()
    target = comparison.pair.target
    path = project.tree.real_path(target)
    saved: set[str] = set()
    for revision in ("HEAD", ":0"):
        with suppress(Unreadable):
            data = project.git.blob(f"{revision}:{path}") or b""
            saved.update(fingerprints(parse(data, path, project.encoding_of(target)).blocks))
    return saved


def _check_front_matter(comparison: Comparison) -> Problem | None:
    """Refuse invalid front matter. Its values are no blocks, so the translated ones would be lost."""
    pair = comparison.pair
    for path, page in ((pair.source, comparison.source), (pair.target, comparison.target)):
        if page and (fault := page.front_matter_fault):
            message = f"{fault.message}; the pair was left as it is"
            return Problem(path, fault.line, message, MEND_FRONT_MATTER)
    return None


def _check_link(project: Project, pair: Pair) -> Problem | None:
    """Refuse a target that is a link, unless the file behind it is another page in the same language."""
    file = project.root / pair.target
    real_path = project.tree.real_path(pair.target)
    with suppress(OSError):
        if real_path == pair.target and file.samefile(project.root / pair.source):
            real_path = pair.source  # It is a hard link, or the source is the symbolic one.
    if real_path == pair.target:
        return None
    is_source = project.tree.real_path(pair.source) == project.tree.real_path(real_path)
    language = project.pages.language_of(real_path)
    if not is_source and is_markdown(real_path) and language in (None, pair.target_language):
        return None
    other = pair.source if is_source else real_path
    message = f"this page and {other} are one file, so writing it would overwrite that; it was left as it is"
    help = "replace the link with a real file or folder, or exclude the page in twinpage.toml"
    if file.is_symlink():
        help = f"remove the link with `rm {shlex.quote(str(file))}`, and run the command again"
    return Problem(pair.target, 1, message, help)


def _check_unsaved_text(
    project: Project, comparison: Comparison, draft: PageDraft, receipts: Receipts
) -> Problem | None:
    """Refuse to let `--all` replace blocks that a person wrote and that git cannot bring back."""
    target = draft.pair.target
    tag = page_tag(target)
    by_people = []
    for slot in draft.fresh:
        for block in slot.old_target:
            if block.source != slot.text and not receipts.holds(tag, block.source):
                by_people.append(block)
    if not by_people:
        return None
    saved = find_saved_blocks(project, comparison)
    unsaved = [block for block in by_people if block.fingerprint not in saved]
    if not unsaved:
        return None
    message = f"--all would replace {count(len(unsaved), 'block')} that git has no copy of"
    help = "commit the page first, or run the command again with --force"
    return Problem(target, unsaved[0].line, f"{message}, so the page was left as it is", help)
