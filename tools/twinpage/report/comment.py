"""The comment on a pull request, for a contributor who has a browser and nothing else."""

from collections import Counter
from collections.abc import Callable, Sequence

from twinpage.landing.feedback import Quotation, QuotedFinding
from twinpage.markdown.write.escape import bullet_list, code, code_block, join_within, prose
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count
from twinpage.project.trailers import TRAILER

MARKER = "<!-- twinpage comment: rewritten on each run -->"
"""The comment starts with this, so that the next run finds it."""
MENDED = f"{MARKER}\n\n**Translations:** all is mended. Nothing is left to do here."

# In characters. With the fixed sentences, these stay under what GitHub allows.
_FAULTS_ROOM = 52_000
_DEBT_ROOM = 8_000
_LONGEST_PATH = 200

EditLink = Callable[[str, int], str | None]
"""Gives the address at which a file of the pull request is edited at a line, if there is one."""


def format_comment(findings: Sequence[QuotedFinding], edit_link: EditLink) -> str:
    """Return the comment: what to mend and how, errors first, and then what may follow later."""
    faults = [quoted for quoted in findings if not quoted.finding.debt]
    faults.sort(key=lambda quoted: quoted.finding.severity != "error")
    debts = [quoted for quoted in findings if quoted.finding.debt]
    parts = [MARKER]
    if faults:
        sections = [_format_finding(quoted, edit_link) for quoted in faults]
        more = "… and {:,} more, which will show here as these are mended."
        parts += [
            _format_headline(faults),
            _format_advice(faults),
            join_within(sections, _FAULTS_ROOM, more=more),
        ]
    if debts:
        parts += [
            "**Translations will follow** for these changes. You need not write them.",
            _format_debts(debts),
        ]
    return "\n\n".join(parts)


def format_error_comment(error: TwinpageError) -> str:
    """Return the comment for a pull request whose own files keep it from being judged."""
    return f"{MARKER}\n\n**Translations could not be checked:** {prose(error.message)}\n\n{prose(error.help)}"


def _format_headline(faults: Sequence[QuotedFinding]) -> str:
    errors = sum(quoted.finding.severity == "error" for quoted in faults)
    counts = [f"{count(errors, 'thing')} to mend"] if errors else []
    if warnings := len(faults) - errors:
        counts.append(f"{count(warnings, 'warning')} to look at")
    return f"**Translations:** {', and '.join(counts)}."


def _format_advice(faults: Sequence[QuotedFinding]) -> str:
    hand_written = [quoted for quoted in faults if not quoted.pair.mode.owns_target]
    lines = ["You need nothing but a browser. This comment is updated after each commit."]
    if hand_written:
        lines.append("- To mend a text, follow its **edit** link, and commit to this pull request's branch.")
    if any(quoted.finding.rule == "stale" for quoted in hand_written):
        lines.append(
            "- If every translation still holds, as after a corrected typo, add an empty line to the end of "
            f"the source, and commit that with the message `{TRAILER}`."
        )
    if hand_written:
        lines.append("- If you do not write the other language, say so here. A maintainer can translate it.")
    if len(hand_written) < len(faults):
        lines.append(
            "- Do not edit a generated page. Change its source, and a maintainer will regenerate it."
        )
    return "\n".join(lines)


def _format_finding(quoted: QuotedFinding, edit_link: EditLink) -> str:
    finding = quoted.finding
    parts = [f"#### {finding.severity.capitalize()} ({finding.rule}): {prose(finding.message)}"]
    for quotation in quoted.quotations:
        parts.append(_format_label(quoted, quotation, edit_link))
        if quotation.text:
            parts.append(code_block(quotation.text))
    return "\n\n".join(parts)


def _format_label(quoted: QuotedFinding, quotation: Quotation, edit_link: EditLink) -> str:
    """Name one side's language and file, with a link to edit it where a person may."""
    pair = quoted.pair
    label = code(quotation.path[-_LONGEST_PATH:])
    languages = {pair.source: pair.source_language, pair.target: pair.target_language}
    if quotation.path in languages:
        label = f"{prose(languages[quotation.path].name)}, {label}"
    if quotation.path == pair.target and pair.mode.owns_target:
        return f"{label} (generated)"
    if quotation.line is None:
        return f"{label} (not on this branch)"
    address = edit_link(quotation.path, quotation.line)
    if address:
        return f"{label}, [edit line {quotation.line}]({address})"
    return f"{label}, line {quotation.line}"


def _format_debts(debts: Sequence[QuotedFinding]) -> str:
    untranslated = {quoted.pair for quoted in debts if quoted.finding.rule == "missing"}
    lines = []
    for pair, blocks in Counter(quoted.pair for quoted in debts).items():
        amount = "the whole page" if pair in untranslated else count(blocks, "block")
        lines.append(f"{prose(pair.target_language.name)}, {code(pair.target[-_LONGEST_PATH:])}: {amount}")
    return bullet_list(lines, _DEBT_ROOM)
