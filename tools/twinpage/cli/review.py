"""`twinpage review`."""

import sys
from collections import Counter
from enum import StrEnum

import click

from twinpage.api.review import ReviewQuestion, ReviewSession
from twinpage.api.unreviewed import Proofreading, start_proofreading
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import (
    choose_pairs,
    explain_detection,
    is_interactive,
    language_option,
    open_project,
    paths_argument,
)
from twinpage.cli.terminal import open_editor, read_key
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count, one_line, printable
from twinpage.project.guards import verify_links
from twinpage.project.project import Project
from twinpage.report.drift import format_drift
from twinpage.report.text import format_finding_lines
from twinpage.report.translations import format_side_by_side

_MOST_LINES = 15


class _Key(StrEnum):
    """The keys that answer a question."""

    ACCEPT = "a"
    WAIVE = "w"
    EDIT_TRANSLATION = "e"
    EDIT_ORIGINAL = "o"
    SKIP = "s"
    UNDO = "u"
    QUIT = "q"


_LABELS = {
    _Key.ACCEPT: "accept",
    _Key.WAIVE: "waive",
    _Key.EDIT_TRANSLATION: "edit the translation",
    _Key.EDIT_ORIGINAL: "edit the original",
    _Key.SKIP: "skip",
    _Key.UNDO: "undo",
    _Key.QUIT: "quit",
}
_SUMMARY_WORDS = {_Key.ACCEPT: "accepted", _Key.WAIVE: "waived", _Key.SKIP: "skipped"}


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
    if not is_interactive(sys.stdout):
        raise TwinpageError("review asks questions, so it needs a terminal", _suggest_alternative(unreviewed))
    if unreviewed:
        project = open_project()
        pairs = choose_pairs(project, paths, languages)
        explain_detection(project)
        _review_translations(project, start_proofreading(project, pairs, base))
    else:
        project, results = run_check(paths, rules, languages, meaning=meaning, base=base)
        _review_findings(project, ReviewSession(project, results, rules, base))


def _suggest_alternative(unreviewed: bool) -> str:
    if unreviewed:
        return (
            "list the blocks with `twinpage status --format json`, "
            "and mark one as reviewed with `twinpage accept FILE:LINE`"
        )
    return (
        "list the findings with `twinpage check` or `twinpage diff`, and settle one with "
        "`twinpage accept FILE:LINE`, adding `--waive RULE` for a difference that is meant"
    )


def _review_findings(project: Project, review: ReviewSession) -> None:
    answers: Counter[_Key] = Counter()
    for question in review:
        _print_question(review, question)
        keys = []
        if question.can_accept:
            keys.append(_Key.ACCEPT)
        if question.can_waive:
            keys.append(_Key.WAIVE)
        keys += [_Key.EDIT_TRANSLATION, _Key.EDIT_ORIGINAL, _Key.SKIP, _Key.QUIT]
        key = _ask(keys, len(review.waiting))
        if key is _Key.QUIT:
            break
        try:
            _answer_question(project, review, question, key)
            answers[key] += 1
        except TwinpageError as error:
            _print_error(error)
            review.refresh(question.pair)
    _print_summary(answers, count(len(review.waiting), "finding"))


def _print_question(review: ReviewSession, question: ReviewQuestion) -> None:
    heading, *excerpts, help_line = format_finding_lines(question.finding)
    click.echo(f"\n{heading}")
    if change := review.find_change(question):
        for paragraph in format_drift(change):
            _, _, below_its_heading = paragraph.partition("\n")
            click.echo(below_its_heading)
        return
    click.echo("\n".join(excerpts))
    shown_text = click.unstyle("".join(excerpts))
    for path, markdown in review.read_blocks(question):
        if " ".join(markdown.split()) not in shown_text:  # the excerpt is only a part of it
            _print_whole_block(path, markdown)
    if not (question.can_accept or question.can_waive):
        click.echo(help_line)


def _print_whole_block(path: str, markdown: str) -> None:
    lines = printable(markdown).split("\n")
    if len(lines) > _MOST_LINES:
        lines = [*lines[:_MOST_LINES], "…"]
    click.secho(f"  The whole block in {one_line(path)}:", dim=True)
    for line in lines:
        click.echo(f"      {line}")


def _answer_question(project: Project, review: ReviewSession, question: ReviewQuestion, key: _Key) -> None:
    if key is _Key.SKIP:
        review.skip()
    elif key in (_Key.ACCEPT, _Key.WAIVE):
        review.accept(waive=key is _Key.WAIVE)
    else:
        path = question.pair.target if key is _Key.EDIT_TRANSLATION else question.pair.source
        _edit(project, path, question.find_place(path).line)
        review.refresh(question.pair)


def _review_translations(project: Project, proofreading: Proofreading) -> None:
    for translation in proofreading:
        click.secho(f"\n{translation.kind}", bold=True)
        click.echo(format_side_by_side(translation))
        keys = [_Key.ACCEPT, _Key.EDIT_TRANSLATION, _Key.SKIP]
        if proofreading.accepted or proofreading.skipped:
            keys.append(_Key.UNDO)
        try:
            match _ask([*keys, _Key.QUIT], len(proofreading.waiting)):
                case _Key.ACCEPT:
                    proofreading.accept()
                case _Key.EDIT_TRANSLATION:
                    _edit(project, translation.target.path, translation.target.line)
                case _Key.SKIP:
                    proofreading.skip()
                case _Key.UNDO:
                    proofreading.undo()
                case _Key.QUIT:
                    break
        except TwinpageError as error:
            _print_error(error)
    answers = Counter({_Key.ACCEPT: proofreading.accepted, _Key.SKIP: proofreading.skipped})
    _print_summary(answers, count(len(proofreading.waiting), "translation"))
    if proofreading.left_out:
        left_out = count(proofreading.left_out, "unreviewed block")
        click.echo(f"Left out as not known to be in sync: {left_out}. `twinpage check` says what to do.")


def _ask(keys: list[_Key], questions_left: int) -> _Key:
    """Wait until one of these keys is pressed. The end of the input quits."""
    choices = ", ".join(f"[{key}] {_LABELS[key]}" for key in keys)
    click.secho(f"({questions_left:,} left) {choices}? ", fg="blue", bold=True, nl=False)
    while True:
        pressed = read_key() or _Key.QUIT.value
        if pressed in keys:
            click.echo(pressed)
            return _Key(pressed)


def _edit(project: Project, path: str, line: int) -> None:
    verify_links(project, project.root / path)
    open_editor(project.root / path, line)


def _print_error(error: TwinpageError) -> None:
    click.secho(one_line(f"{error.message}; {error.help}"), fg="red")


def _print_summary(answers: Counter[_Key], what_is_left: str) -> None:
    totals = [f"{answers[key]:,} {word}" for key, word in _SUMMARY_WORDS.items() if answers[key]]
    click.echo(f"\n{', '.join([*totals, what_is_left])} left to review.")
    if answers[_Key.ACCEPT] or answers[_Key.WAIVE]:
        click.echo("Commit .twinpage/ to keep these answers.")
