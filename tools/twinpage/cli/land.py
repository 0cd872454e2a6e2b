"""`twinpage land`, also installed as `land-pr`."""

import click

from twinpage.cli.context import open_project, print_json
from twinpage.landing.gate import run_gate
from twinpage.report.steps import steps_annotations, steps_markdown, steps_object, steps_text, verdict

_FORMATS = {"text": steps_text, "markdown": steps_markdown, "github": steps_annotations}


@click.command("land")
@click.option(
    "--check", is_flag=True, required=True, help="Only judge the branch. Needs no network, changes nothing."
)
@click.option("--base", metavar="REF", help="The branch to land on.")
@click.option("--no-changelog", metavar="REASON", help="Say why this change needs no changelog entry.")
@click.option(
    "--format", "form", type=click.Choice(["json", *_FORMATS]), default="text", help="How to print."
)
def command(check: bool, base: str | None, no_changelog: str | None, form: str) -> None:
    """Judge this branch on the result of its merge."""
    if no_changelog is not None and not no_changelog.strip():
        raise click.BadParameter(
            "give a reason, which the pull request will show", param_hint="--no-changelog"
        )
    project = open_project()
    gate = run_gate(project, project.branch(base), no_changelog)
    if form == "json":
        print_json(steps_object(gate.steps, gate.results))
    else:
        click.echo(f"{_FORMATS[form](gate.steps, gate.results)}\n\n{verdict(gate.steps)}")
    raise click.exceptions.Exit(0 if gate.ready else 1)
