"""Compare how the rules do in each language of a corpus with how they do in Chinese. accuracy.py calls this.

The faults are seeded as for Chinese, with English as the source. Some kinds have few places in a corpus, so
that one miss is several points: read each percentage with its count. The rules were tuned on these corpora
too, and every language in them has a file in `twinpage.language`, so no generic language is measured.
"""

from collections import Counter

from corpora import OTHER_LANGUAGES, Twins, collect_findings, count_blocks, read, read_language
from seeding import seed_faults

from twinpage.project.project import Project

COLUMNS = {
    "numbers": ("changed number",),
    "code": ("changed inline code", "changed code line"),
    "links": ("changed link",),
    "dropped": ("dropped paragraph", "dropped list item", "dropped table row"),
    "untranslated": ("untranslated paragraph",),
    "lost sentence": ("lost sentence",),
}
"""Each column of the table, with the kinds of fault that it adds up."""
COLUMNS_WITH_TARGET = ("numbers", "code", "links", "dropped")
MARGIN = 5
"""The target: in those columns, each language is at most this many percentage points behind Chinese."""


def report_languages(name: str, project: Project, faults: int, seed: int) -> None:
    """Print a table with a row for each language of the corpus, and say which miss the target."""
    headings = "".join(f"{column:>15}" for column in COLUMNS)
    print(f"  {'by language':14}{'pairs':>6}{'errors':>8}{'warnings':>9}{headings}")
    chinese = _report_language("zh", read(project), faults, seed)
    for layout in OTHER_LANGUAGES[name]:
        tag = layout.target_language
        percentages = _report_language(tag, read_language(name, project, tag), faults, seed)
        behind = []
        for column in COLUMNS_WITH_TARGET:
            if column in percentages and percentages[column] < chinese.get(column, 0) - MARGIN:
                behind.append(column)
        if behind:
            print(f"      more than {MARGIN} points behind Chinese: {', '.join(behind)}")


def _report_language(tag: str, corpus: list[Twins], faults: int, seed: int) -> dict[str, float]:
    """Print one row, and return the percentage found in each column that had a place for a fault.

    Errors and warnings are those of the published pages, for each 1,000 blocks.
    """
    blocks = count_blocks(corpus)
    severities = Counter(finding.severity for finding in collect_findings(corpus))
    errors = 1000 * severities["error"] / blocks
    warnings = 1000 * severities["warning"] / blocks
    row = f"    {tag:12}{len(corpus):6}{errors:8.1f}{warnings:9.1f}"

    percentages = {}
    for column, kinds in COLUMNS.items():
        trials = []
        for kind in kinds:
            trials += seed_faults(corpus, kind, faults, seed)
        cell = "-"
        if trials:
            percentages[column] = 100 * sum(trial.is_found for trial in trials) / len(trials)
            cell = f"{percentages[column]:.1f} of {len(trials)}"
        row += f"{cell:>15}"
    print(row, flush=True)
    return percentages
