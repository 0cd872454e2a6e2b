"""`twinpage review`."""

import sys
from collections import Counter

import click

from twinpage.api.opening import in_languages
from twinpage.api.review import ReviewQuestion, ReviewSession
from twinpage.api.unreviewed import Proofreading
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import explain_detection, language_option, open_project, paths_argument
from twinpage.cli.terminal import edit, read_key
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count, one_line, printable
from twinpage.project.guards import verify_links
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.report.drift import format_drift
from twinpage.report.text import format_finding_lines
from twinpage.report.translations import format_side_by_side

_MOST_LINES = 15
_KEYS = {
    "a": "accept",
    "w": "waive",
    "e": "edit the translation",
    "o": "edit the original",
    "s": "skip",
    "u": "undo",
    "q": "quit",
}
_DONE = {"a": "accepted", "w": "waived", "s": "skipped"}


@click.command("review")
@paths_argument
@click.option("--base", metavar="REF", help="Only what this branch brought in since REF.")
@click.option("--unreviewed", is_flag=True, help="Go through the translations that nobody has reviewed.")
@rule_option
@language_option
@meaning_option
def command(
    paths: tuple[str, ...],
    base: str | None,
    unreviewed: bool,
    rules: tuple[str, ...],
    languages: tuple[str, ...],
    meaning: bool,
) -> None:
    """Go through the findings one at a time, errors first. Each answer is saved at once.

    One key accepts a stale block, waives a finding, opens the editor at that line, skips or quits.
    With --unreviewed, each translation is shown beside its source, and an answer can be undone.
    """
    if unreviewed and (rules or meaning):
        raise click.UsageError("--rule and --meaning choose findings, so they do not go with --unreviewed")
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        help = (
            "list the findings with `twinpage check` or `twinpage diff`, and settle one with "
            "`twinpage accept FILE:LINE`, adding `--waive RULE` for a difference that is meant"
        )
        if unreviewed:
            help = (
                "list the blocks with `twinpage status --format json`, "
                "and mark one as reviewed with `twinpage accept FILE:LINE`"
            )
        raise TwinpageError("review asks questions, so it needs a terminal", help)
    if unreviewed:
        project = open_project()
        pairs = in_languages(select_pairs(project, paths), languages)
        explain_detection(project)
        _proofread(project, Proofreading(project, pairs, base))
        return
    project, results = run_check(paths, rules, languages, meaning, base)
    review = ReviewSession(project, results, rules, base)
    done: Counter[str] = Counter()
    for question in review:
        _show(review, question)
        key = _ask("a" * question.can_accept + "w" * question.can_waive + "eosq", len(review.waiting))
        if key == "q":
            break
        try:
            _act(project, review, question, key)
            done[key] += 1
        except TwinpageError as error:
            _complain(error)
            review.refresh(question.pair)
    _sum_up(done, count(len(review.waiting), "finding"))


def _proofread(project: Project, reading: Proofreading) -> None:
    for translation in reading:
        click.secho(f"\n{translation.kind}", bold=True)
        click.echo(format_side_by_side(translation))
        key = _ask("aesuq" if reading.accepted or reading.skipped else "aesq", len(reading.waiting))
        if key == "q":
            break
        try:
            if key == "e":
                _edit(project, translation.target.path, translation.target.line)
            else:
                {"a": reading.accept, "s": reading.skip, "u": reading.undo}[key]()
        except TwinpageError as error:
            _complain(error)
    done = Counter(a=reading.accepted, s=reading.skipped)
    _sum_up(done, count(len(reading.waiting), "translation"))
    if reading.left_out:
        left_out = count(reading.left_out, "unreviewed block")
        click.echo(f"Left out as not known to be in sync: {left_out}. `twinpage check` says what to do.")


def _sum_up(done: Counter[str], left: str) -> None:
    said = [f"{done[key]:,} {word}" for key, word in _DONE.items() if done[key]]
    click.echo(f"\n{', '.join([*said, left])} left to review.")
    if done["a"] or done["w"]:
        click.echo("Commit .twinpage/ to keep these answers.")


def _complain(error: TwinpageError) -> None:
    click.secho(one_line(f"{error.message}; {error.help}"), fg="red")


def _show(review: ReviewSession, question: ReviewQuestion) -> None:
    heading, *places, _help = format_finding_lines(question.finding)
    click.echo(f"\n{heading}")
    if change := review.change(question):
        click.echo("\n".join(text.partition("\n")[2] for text in format_drift(change)))
        return
    click.echo("\n".join(places))
    for path, text in review.texts(question):
        if " ".join(text.split()) not in click.unstyle("".join(places)):  # the excerpt is only a part of it
            lines = printable(text).split("\n")
            click.secho(f"  The whole block in {one_line(path)}:", dim=True)
            click.echo(
                "\n".join(
                    f"      {line}" for line in lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES)
                )
            )
    if not (question.can_accept or question.can_waive):
        click.echo(_help)


def _ask(choices: str, left: int) -> str:
    keys = {key: _KEYS[key] for key in choices}
    offered = ", ".join(f"[{key}] {words}" for key, words in keys.items())
    click.secho(f"({left:,} left) {offered}? ", fg="blue", bold=True, nl=False)
    while (key := read_key() or "q") not in keys:
        pass
    click.echo(key)
    return key


def _act(project: Project, review: ReviewSession, question: ReviewQuestion, key: str) -> None:
    if key == "s":
        review.skip()
    elif key in "aw":
        review.accept(waive=key == "w")
    else:
        place = question.place(question.pair.target if key == "e" else question.pair.source)
        _edit(project, place.path, place.line)
        review.refresh(question.pair)


def _edit(project: Project, path: str, line: int) -> None:
    verify_links(project, project.root / path)
    edit(project.root / path, line)
