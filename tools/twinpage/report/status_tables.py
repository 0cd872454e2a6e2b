"""The tables of `twinpage status`, for a terminal and as Markdown."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from twinpage.markdown.write.escape import literal
from twinpage.messages.findings import command
from twinpage.messages.wording import count, one_line
from twinpage.report.markdown import table
from twinpage.report.status import LanguageStatus, PairStatus, StatusReport, group_by_language
from twinpage.report.tables import format_text_table

_HEADER = ("Language", "Folder", "Pages", "Missing", "Blocks in sync", "Stale", "Debt", "Errors", "Warnings")
_NUMBER_COLUMNS = (2, 3, 5, 6, 7, 8)
_ATTENTION_HEADER = ("Most worth attention", "Why")
_REVIEW_HEADER = ("Language", "Reviewed", "Translated blocks", "Unreviewed")
_REVIEW_NUMBER_COLUMNS = (2, 3)
_BAR_WIDTH = 10
_MOST_FOLDERS = 8
_MOST_PAGES = 10


def format_status_text(report: StatusReport) -> str:
    """Show each language's folders, the pages most worth attention, and how much has been reviewed."""
    parts = [format_text_table(_HEADER, _build_folder_rows(report.pairs), numbers=_NUMBER_COLUMNS)]
    if worst := _find_worst_pairs(report.pairs):
        parts.append(
            format_text_table(_ATTENTION_HEADER, [(pair.target, _describe_faults(pair)) for pair in worst])
        )
        parts.append(one_line(f"help: {command('review', worst[0].target)}"))
    if review_rows := _build_review_rows(report.languages):
        parts.append(format_text_table(_REVIEW_HEADER, review_rows, numbers=_REVIEW_NUMBER_COLUMNS))
    if any(language.unreviewed for language in report.languages):
        parts.append("help: twinpage review --unreviewed")
    return "\n\n".join([*parts, *_list_caveats(report.pairs)])


def format_status_markdown(report: StatusReport) -> str:
    """Show the same three tables as `format_status_text` does, in Markdown."""
    folder_rows = []
    for language, folder, *figures in _build_folder_rows(report.pairs):
        folder_rows.append((language, literal(folder.strip()), *figures))
    parts = ["## Translation status", table(_HEADER, folder_rows)]
    if worst := _find_worst_pairs(report.pairs):
        parts.append(
            table(_ATTENTION_HEADER, [(literal(pair.target), _describe_faults(pair)) for pair in worst])
        )
    if review_rows := _build_review_rows(report.languages):
        parts.append(table(_REVIEW_HEADER, review_rows))
    return "\n\n".join([*parts, *_list_caveats(report.pairs)])


def _build_folder_rows(pairs: Sequence[PairStatus]) -> Iterator[tuple[str, ...]]:
    """Yield for each language a row with its total, and then one for each of its largest folders."""
    for language, language_pairs in group_by_language(pairs).items():
        folders = _group_by_folder(language_pairs)
        if len(folders) == 1:
            [only_folder] = folders
            yield language, only_folder, *_format_figures(language_pairs)
            continue
        yield language, "all", *_format_figures(language_pairs)
        for folder, folder_pairs in folders.items():
            yield "", folder, *_format_figures(folder_pairs)


def _build_review_rows(languages: Sequence[LanguageStatus]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for status in languages:
        if status.translated:
            bar = _draw_bar(status.translated - status.unreviewed, status.translated)
            rows.append((status.language, bar, f"{status.translated:,}", f"{status.unreviewed:,}"))
    return rows


def _draw_bar(part: int, whole: int) -> str:
    """Return a bar and a percentage. Both are rounded down, so that 100% means all."""
    filled = part * _BAR_WIDTH // whole
    return f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {part * 100 // whole:>3}%"


def _group_by_folder(pairs: Sequence[PairStatus]) -> dict[str, list[PairStatus]]:
    """Group the pairs by the first folder that tells them apart. The smallest folders are taken together."""
    paths = [posixpath.dirname(pair.target).split("/") for pair in pairs]
    # A README at the root must not make one row of everything else.
    shared_depth = len(posixpath.commonprefix([parts for parts in paths if parts != [""]]))
    folders = defaultdict(list)
    for pair, parts in zip(pairs, paths, strict=True):
        folders["/".join(parts[: shared_depth + 1]) or "."].append(pair)
    if len(folders) <= _MOST_FOLDERS:
        return dict(sorted(folders.items()))
    largest_first = sorted(folders, key=lambda name: -len(folders[name]))
    named, rest = largest_first[: _MOST_FOLDERS - 1], largest_first[_MOST_FOLDERS - 1 :]
    other_pairs = []
    for name in rest:
        other_pairs += folders[name]
    return {name: folders[name] for name in sorted(named)} | {f"{len(rest)} more": other_pairs}


def _format_figures(pairs: Sequence[PairStatus]) -> tuple[str, ...]:
    """Return the cells of a row from "Pages" on."""
    missing = sum(pair.state == "missing" for pair in pairs)
    stale = sum(map(_count_stale, pairs))
    debt = sum(map(_count_debt, pairs))
    errors = sum(pair.errors for pair in pairs)
    warnings = sum(pair.warnings for pair in pairs)
    bar = _draw_sync_bar(pairs)
    return f"{len(pairs):,}", f"{missing:,}", bar, f"{stale:,}", f"{debt:,}", f"{errors:,}", f"{warnings:,}"


def _draw_sync_bar(pairs: Sequence[PairStatus]) -> str:
    """Draw the share of blocks in sync. Each error costs a block, so that no bar is full beside one."""
    sound_blocks = 0
    all_blocks = 0
    for pair in pairs:
        other_errors = max(0, pair.errors - _count_stale(pair))
        sound_blocks += max(0, sum(block.in_sync for block in pair.verdicts) - other_errors)
        all_blocks += len(pair.verdicts) or pair.errors  # A page that cannot be read has no blocks.
    return _draw_bar(sound_blocks, max(all_blocks, 1))


def _count_stale(pair: PairStatus) -> int:
    if pair.state == "missing":  # Its blocks count against the bar, and the page is counted as missing.
        return 0
    return sum(not (block.in_sync or block.debt) for block in pair.verdicts)


def _count_debt(pair: PairStatus) -> int:
    return sum(block.debt for block in pair.verdicts)


def _find_worst_pairs(pairs: Sequence[PairStatus]) -> list[PairStatus]:
    """Return the pairs with the most findings. A missing page is left out, since it misleads no reader."""
    faulty = [pair for pair in pairs if pair.state != "missing" and (pair.errors or pair.warnings)]
    return sorted(faulty, key=lambda pair: (-pair.errors, -pair.warnings))[:_MOST_PAGES]


def _describe_faults(pair: PairStatus) -> str:
    counts = []
    if pair.errors:
        counts.append(count(pair.errors, "error"))
    if pair.warnings:
        counts.append(count(pair.warnings, "warning"))
    text = ", ".join(counts)
    if behind := _count_stale(pair) + _count_debt(pair):
        text += f"; {behind:,} of {count(len(pair.verdicts), 'block')} behind"
    return text


def _list_caveats(pairs: Sequence[PairStatus]) -> list[str]:
    unverified = sum(pair.state == "unverified" for pair in pairs)
    if not unverified:
        return []
    return [f"The bars take {count(unverified, 'pair')} with no record and no history to be in sync."]
