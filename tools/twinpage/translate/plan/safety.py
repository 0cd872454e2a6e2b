"""What a translation must not replace: another page behind a link, or text that it could not bring back."""

import shlex
from collections.abc import Iterator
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


def shared_file(project: Project, pair: Pair) -> Problem | None:
    """Writing to a link changes the file behind it, which must then be a page in the same language."""
    file, behind = project.root / pair.target, project.tree.real_path(pair.target)
    with suppress(OSError):
        if behind == pair.target and file.samefile(project.root / pair.source):
            behind = pair.source  # It is a hard link, or the source is the symbolic one.
    if behind == pair.target:
        return None
    is_source = project.tree.real_path(pair.source) == project.tree.real_path(behind)
    language = project.pages.language_of(behind)
    if not is_source and is_markdown(behind) and language in (None, pair.target_language):
        return None
    other = pair.source if is_source else behind
    message = f"this page and {other} are one file, so writing it would overwrite that; it was left as it is"
    help = "replace the link with a real file or folder, or exclude the page in twinpage.toml"
    if file.is_symlink():
        help = f"remove the link with `rm {shlex.quote(str(file))}`, and run the command again"
    return Problem(pair.target, 1, message, help)


def invalid_front_matter(comparison: Comparison) -> Problem | None:
    """Its values are no blocks, so the translated ones would be replaced or dropped."""
    pair = comparison.pair
    for path, page in ((pair.source, comparison.source), (pair.target, comparison.target)):
        if page and (fault := page.front_matter_fault):
            return Problem(
                path, fault.line, f"{fault.message}; the pair was left as it is", MEND_FRONT_MATTER
            )
    return None


def unsaved_text(
    project: Project, comparison: Comparison, draft: PageDraft, receipts: Receipts
) -> Problem | None:
    """The blocks that `--all` would replace, that a person wrote, and that git cannot bring back."""
    pair, tag = draft.pair, page_tag(draft.pair.target)
    blocks = [block for slot in draft.fresh for block in slot.old if block.source != slot.text]
    if blocks := [block for block in blocks if not receipts.holds(tag, block.source)]:
        saved = set(saved_blocks(project, comparison))
        blocks = [block for block in blocks if block.fingerprint not in saved]
    if not blocks:
        return None
    message = f"--all would replace {count(len(blocks), 'block')} that git has no copy of"
    help = "commit the page first, or run the command again with --force"
    return Problem(pair.target, blocks[0].line, f"{message}, so the page was left as it is", help)


def saved_blocks(project: Project, comparison: Comparison) -> Iterator[str]:
    """Yield the target's fingerprints in the last commit and the index. Outside git, the record must do."""
    if project.git is None:
        record = comparison.record if comparison.stored else ()
        yield from (value for entry in record for value in entry.target)
        return
    path = project.tree.real_path(comparison.pair.target)
    for revision in ("HEAD", ":0"):
        with suppress(Unreadable):
            data = project.git.blob(f"{revision}:{path}") or b""
            yield from fingerprints(parse(data, path, project.encoding_of(comparison.pair.target)).blocks)
