"""`twinpage review`."""

import sys
from collections import Counter

import click

from twinpage.api.review import Question, Review
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import language_option, paths_argument
from twinpage.cli.terminal import edit, read_key
from twinpage.errors import TwinpageError
from twinpage.project.project import Project
from twinpage.report.drift import drift_text
from twinpage.report.text import finding_lines
from twinpage.wording import count, one_line, printable

_MOST_LINES = 15
_KEYS = {
    "a": "accept",
    "w": "waive",
    "e": "edit the translation",
    "o": "edit the original",
    "s": "skip",
    "q": "quit",
}
_DONE = {"a": "accepted", "w": "waived", "s": "skipped"}


@click.command("review")
@paths_argument
@click.option("--base", metavar="REF", help="Only the findings that this branch brought in since REF.")
@rule_option
@language_option
@meaning_option
def command(
    paths: tuple[str, ...],
    base: str | None,
    rules: tuple[str, ...],
    languages: tuple[str, ...],
    meaning: bool,
) -> None:
    """Go through the findings one at a time, errors first. Each answer is saved at once.

    One key accepts a stale block, waives a finding, opens the editor at that line, skips or quits.
    """
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise TwinpageError(
            "review asks questions, so it needs a terminal",
            "list the findings with `twinpage check` or `twinpage diff`, and settle one with "
            "`twinpage accept FILE:LINE`, adding `--waive RULE` for a difference that is meant",
        )
    project, results = run_check(paths, rules, languages, meaning, base)
    review = Review(project, results, rules, base)
    done: Counter[str] = Counter()
    for question in review:
        _show(review, question)
        key = _ask(question, len(review.waiting))
        if key == "q":
            break
        try:
            _act(project, review, question, key)
            done[key] += 1
        except TwinpageError as error:
            click.secho(one_line(f"{error.message}; {error.help}"), fg="red")
            review.refresh(question.pair)
    said = [f"{done[key]:,} {word}" for key, word in _DONE.items() if done[key]]
    click.echo(f"\n{', '.join([*said, count(len(review.waiting), 'finding')])} left to review.")
    if done["a"] or done["w"]:
        click.echo("Commit .twinpage/ to keep these answers.")


def _show(review: Review, question: Question) -> None:
    heading, *places, _help = finding_lines(question.finding)
    click.echo(f"\n{heading}")
    if change := review.change(question):
        click.echo("\n".join(text.partition("\n")[2] for text in drift_text(change)))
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


def _ask(question: Question, left: int) -> str:
    lacking = "a" * (not question.can_accept) + "w" * (not question.can_waive)
    keys = {key: words for key, words in _KEYS.items() if key not in lacking}
    offered = ", ".join(f"[{key}] {words}" for key, words in keys.items())
    click.secho(f"({left:,} left) {offered}? ", fg="blue", bold=True, nl=False)
    while (key := read_key() or "q") not in keys:
        pass
    click.echo(key)
    return key


def _act(project: Project, review: Review, question: Question, key: str) -> None:
    if key == "s":
        review.skip()
    elif key in "aw":
        review.accept(waive=key == "w")
    else:
        place = question.place(question.pair.target if key == "e" else question.pair.source)
        project.verify_links(project.root / place.path)
        edit(project.root / place.path, place.line)
        review.refresh(question.pair)
