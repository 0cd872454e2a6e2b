import json
import re
import shlex
from pathlib import Path

import click
import pytest
import yaml

from twinpage.cli import twinpage
from twinpage.landing.scaffold import ci_notes, plan_ci_files, plan_skill_files, skill_notes
from twinpage.store.changes import apply

ROOT = Path(__file__).parents[3]
COMMIT = "a" * 40
TRIGGERS = {"land-pr": ("land PR", "合并 PR"), "release": ("cut a release", "发版")}


def skill(name):
    return (ROOT / ".agents/skills" / name / "SKILL.md").read_text(encoding="utf-8")


def test_this_repository_has_the_skills_that_it_installs(repo):
    installed = {change.path: change.after.decode() for change in plan_skill_files(repo.project())}
    assert installed == {f".agents/skills/{name}/SKILL.md": skill(name) for name in TRIGGERS}


@pytest.mark.parametrize("name", TRIGGERS)
def test_a_skill_meets_the_specification_and_answers_to_both_languages(name):
    opening, header, body = skill(name).split("---\n", 2)
    fields = yaml.safe_load(header)
    assert opening == "" and set(fields) == {"name", "description", "compatibility"}
    assert fields["name"] == name
    assert len(fields["description"]) <= 1024 and len(fields["compatibility"]) <= 500
    assert all(trigger in fields["description"] for trigger in TRIGGERS[name])
    assert "Never pass `--confirm` before the maintainer" in body


@pytest.mark.parametrize("name", TRIGGERS)
def test_every_command_that_a_skill_gives_exists_with_its_options(name):
    lines = re.findall("`twinpage ([^`]+)`", skill(name))
    assert lines
    for words in map(shlex.split, lines):
        command = twinpage
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        known = {option for parameter in command.params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= known


def test_a_users_own_file_is_kept_and_a_second_run_writes_nothing(repo):
    own = [".agents/skills/release/SKILL.md", ".github/workflows/twinpage.yml"]
    repo.commit("start", dict.fromkeys(own, "mine"))
    project = repo.project()
    apply(repo.root, plan_skill_files(project) + plan_ci_files(project))
    assert [repo.read(path) for path in own] == ["mine", "mine"]
    assert repo.read(".agents/skills/land-pr/SKILL.md") == skill("land-pr")
    project = repo.project()
    assert plan_skill_files(project) + plan_ci_files(project) == []
    notes = skill_notes(project) + ci_notes(project)
    assert all(f"Kept your {path}" in note for path, note in zip(own, notes, strict=True))


def test_the_workflow_goes_where_the_forge_will_look(repo):
    assert plan_ci_files(repo.project())[0].path == ".github/workflows/twinpage.yml"
    repo.write(".gitea/workflows/test.yml", "")
    assert plan_ci_files(repo.project())[0].path == ".gitea/workflows/twinpage.yml"


@pytest.mark.parametrize(
    ("url", "vcs", "fallback"),
    [
        ("https://me:secret@example.com/t.git?k=secret", True, f"git+https://example.com/t.git@{COMMIT}"),
        ("https://example.com/t'}}.git", True, None),
        ("ssh://git@example.com/t.git", True, None),
        ("file:///home/me/twinpage", True, None),
        ("file:///home/me/twinpage", False, None),
    ],
)
def test_the_workflow_names_only_a_source_that_ci_can_fetch(repo, tmp_path, monkeypatch, url, vcs, fallback):
    installed = tmp_path / "site" / "twinpage-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: twinpage\nVersion: 1.0\n")
    kind = {"vcs_info": {"vcs": "git", "commit_id": COMMIT}} if vcs else {"dir_info": {}}
    (installed / "direct_url.json").write_text(json.dumps({"url": url, **kind}))
    monkeypatch.syspath_prepend(installed.parent)

    [change] = plan_ci_files(repo.project())
    source = yaml.safe_load(change.after)["jobs"]["gate"]["steps"][2]["env"]["TWINPAGE_SOURCE"]
    assert source == (fallback or "")
    assert bool(ci_notes(repo.project())) == (fallback is None)
