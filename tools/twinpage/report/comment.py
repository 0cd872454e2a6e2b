"""The comment on a pull request, for a contributor who has a browser and nothing else."""

from collections import Counter
from collections.abc import Callable, Sequence

from twinpage.landing.feedback import Quotation, QuotedFinding
from twinpage.markdown.write.escape import bullet_list, code, code_block, join_within, prose
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count
from twinpage.project.trailers import TRAILER

MARKER = "<!-- twinpage comment: rewritten on each run -->"
MENDED = f"{MARKER}\n\n**Translations:** all is mended. Nothing is left to do here."

# With the fixed sentences, these stay under what GitHub allows.
_FAULTS_ROOM, _DEBT_ROOM = 52_000, 8_000
_LONGEST_PATH = 200

EditLink = Callable[[str, int], str | None]
"""Gives the address at which a file of the pull request is edited at a line, if there is one."""


def format_comment(remarks: Sequence[QuotedFinding], edit_link: EditLink) -> str:
    """What to mend and how, then what may follow later. Errors come before warnings."""
    faults = [remark for remark in remarks if not remark.finding.debt]
    faults.sort(key=lambda remark: remark.finding.severity != "error")
    debts = [remark for remark in remarks if remark.finding.debt]
    parts = [MARKER]
    if faults:
        sections = [_section(remark, edit_link) for remark in faults]
        more = "… and {:,} more, which will show here as these are mended."
        parts += [_headline(faults), _advice(faults), join_within(sections, _FAULTS_ROOM, more=more)]
    if debts:
        parts += ["**Translations will follow** for these changes. You need not write them.", _debts(debts)]
    return "\n\n".join(parts)


def format_error_comment(error: TwinpageError) -> str:
    """The comment on a pull request whose own files keep it from being judged."""
    return f"{MARKER}\n\n**Translations could not be checked:** {prose(error.message)}\n\n{prose(error.help)}"


def _headline(faults: Sequence[QuotedFinding]) -> str:
    errors = sum(remark.finding.severity == "error" for remark in faults)
    counts = [f"{count(errors, 'thing')} to mend"] if errors else []
    if warnings := len(faults) - errors:
        counts.append(f"{count(warnings, 'warning')} to look at")
    return f"**Translations:** {', and '.join(counts)}."


def _advice(faults: Sequence[QuotedFinding]) -> str:
    by_hand = [remark for remark in faults if not remark.pair.mode.owns_target]
    lines = ["You need nothing but a browser. This comment is updated after each commit."]
    if by_hand:
        lines.append("- To mend a text, follow its **edit** link, and commit to this pull request's branch.")
    if any(remark.finding.rule == "stale" for remark in by_hand):
        lines.append(
            "- If every translation still holds, as after a corrected typo, add an empty line to the end of "
            f"the source, and commit that with the message `{TRAILER}`."
        )
    if by_hand:
        lines.append("- If you do not write the other language, say so here. A maintainer can translate it.")
    if len(by_hand) < len(faults):
        lines.append(
            "- Do not edit a generated page. Change its source, and a maintainer will regenerate it."
        )
    return "\n".join(lines)


def _section(remark: QuotedFinding, edit_link: EditLink) -> str:
    finding = remark.finding
    parts = [f"#### {finding.severity.capitalize()} ({finding.rule}): {prose(finding.message)}"]
    for passage in remark.quotations:
        parts.append(_label(remark, passage, edit_link))
        if passage.text:
            parts.append(code_block(passage.text))
    return "\n\n".join(parts)


def _label(remark: QuotedFinding, passage: Quotation, edit_link: EditLink) -> str:
    pair, label = remark.pair, code(passage.path[-_LONGEST_PATH:])
    languages = {pair.source: pair.source_language, pair.target: pair.target_language}
    if passage.path in languages:
        label = f"{prose(languages[passage.path].name)}, {label}"
    if passage.path == pair.target and pair.mode.owns_target:
        return f"{label} (generated)"
    if passage.line is None:
        return f"{label} (not on this branch)"
    address = edit_link(passage.path, passage.line)
    return f"{label}, [edit line {passage.line}]({address})" if address else f"{label}, line {passage.line}"


def _debts(debts: Sequence[QuotedFinding]) -> str:
    new = {remark.pair for remark in debts if remark.finding.rule == "missing"}
    lines = []
    for pair, blocks in Counter(remark.pair for remark in debts).items():
        amount = "the whole page" if pair in new else count(blocks, "block")
        lines.append(f"{prose(pair.target_language.name)}, {code(pair.target[-_LONGEST_PATH:])}: {amount}")
    return bullet_list(lines, _DEBT_ROOM)
