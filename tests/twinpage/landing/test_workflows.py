"""The workflow template, the composite action and the pre-commit hook, run as their hosts would run them."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.repo import Repo

ROOT = Path(__file__).parents[3]
ACTION = ROOT / "action.yml"
PROGRAMS = Path(sys.executable).parent
BASE = "ma$(touch${IFS}owned)in"  # a legal branch name


def steps_of(path):
    content = yaml.safe_load(path.read_text(encoding="utf-8"))
    return [step for job in content.get("jobs", {"": content.get("runs")}).values() for step in job["steps"]]


class Runner:
    """A pull request's trial merge, checked out the way actions/checkout does it."""

    def __init__(self, repo, folder):
        repo.commit("docs: start", {"docs/zh-CN/a.md": "等待 3 秒。\n", "docs/en/a.md": "Wait 3 seconds.\n"})
        repo.git("branch", "-m", BASE)
        self.repo, self.folder, self.summary = repo, folder, folder / "summary.md"

    def open_pull_request(self, subject, files):
        self.repo.git("switch", "-qc", "topic")
        self.repo.commit(subject, files)
        self.repo = self.repo.clone(self.folder / "checkout")
        self.repo.git("switch", "-q", "--detach", f"origin/{BASE}")
        self.repo.git("merge", "-q", "--no-ff", "--no-edit", "origin/topic")

    def use_this_twinpage(self):
        (self.folder / "twinpage").symlink_to(PROGRAMS.parent)

    def run(self, path, name, **values):
        step = next(step for step in steps_of(path) if step.get("name") == name)
        assert set(values) <= set(step["env"])
        given = {"RUNNER_TEMP": self.folder, "GITHUB_STEP_SUMMARY": self.summary, "GITHUB_ACTION_PATH": ROOT}
        env = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"} | given
        env |= dict.fromkeys(step["env"], "") | values
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=self.repo.root, env=env, capture_output=True, encoding="utf-8")
        assert self.repo.git("status", "--porcelain") == ""
        return done.returncode, done.stdout + done.stderr


@pytest.fixture
def runner(repo, tmp_path):
    return Runner(repo, tmp_path)


@pytest.fixture(scope="module")
def workflows(tmp_path_factory):
    """Those that `init` writes for each forge, and this repository's own."""
    written = []
    for forge in ("github", "gitea"):
        repo = Repo.create(tmp_path_factory.mktemp(forge))
        repo.write("twinpage.toml", f'forge = "{forge}"\nbase = "1.0+#x"\n')
        assert repo.twinpage("init", "--sync").code == 0
        written += sorted(repo.root.glob(f".{forge}/workflows/*.yml"))
    assert len(written) == 6
    return [*written, *ROOT.glob(".github/workflows/*.yml")]


@pytest.fixture
def gate(workflows):
    return next(path for path in workflows if path.name == "twinpage.yml")


def test_every_workflow_passes_actionlint(workflows):
    program = shutil.which("actionlint") or pytest.skip("actionlint is not installed; .ci/run installs it")
    done = subprocess.run([program, *workflows], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_expression_is_pasted_into_a_script(workflows):
    for path in (*workflows, ACTION):
        scripts = [step["run"] for step in steps_of(path) if "run" in step]
        assert scripts and not any("${{" in script for script in scripts), path


def test_the_workflow_blocks_a_feature_without_an_entry_unless_it_is_labelled(runner, gate):
    runner.open_pull_request("feat: add export", {"src/export.py": "1\n"})
    runner.use_this_twinpage()
    code, out = runner.run(gate, "Judge the pull request", BASE=f"origin/{BASE}", EXCUSED="false")
    assert code == 1 and "::error title=twinpage changelog::" in out
    assert "Add export" in runner.summary.read_text()
    code, out = runner.run(gate, "Judge the pull request", BASE=f"origin/{BASE}", EXCUSED="true")
    assert code == 0 and "none, because the pull request has the no-changelog label" in out
    base = runner.repo.git("rev-parse", f"origin/{BASE}")
    assert runner.run(gate, "Judge the pull request", BASE=base, QUEUED="true")[0] == 0


def test_the_reasons_that_block_are_annotated_before_the_findings(runner, gate):
    runner.open_pull_request(
        "docs: add pages", {f"docs/zh-CN/{number}.md": "新的一页。\n" for number in range(12)}
    )
    runner.use_this_twinpage()
    out = runner.run(gate, "Judge the pull request", BASE=f"origin/{BASE}")[1]
    errors = [line for line in out.splitlines() if line.startswith("::error")]
    assert len(errors) > 10 and errors[0].startswith("::error title=twinpage docs::")


@pytest.mark.parametrize("source", ["", "twinpage"])
def test_the_workflow_says_what_to_set_when_it_has_no_source(runner, gate, source):
    code, out = runner.run(gate, "Install twinpage", TWINPAGE_SOURCE=source)
    assert code == 2 and out.startswith("::error::In this workflow, set TWINPAGE_SOURCE")


def test_the_action_gates_a_pull_request_and_keeps_its_inputs_as_text(runner):
    runner.open_pull_request("feat: add export", {"src/export.py": "1\n"})
    runner.use_this_twinpage()
    reason = '"; touch owned; `touch owned` *'
    code, out = runner.run(ACTION, "Run twinpage", BASE=BASE, REASON=reason)
    assert code == 0 and f"none, because {reason}" in out


def test_the_action_checks_the_pages_when_there_is_no_base(runner):
    runner.repo.commit("docs: wait longer", {"docs/zh-CN/a.md": "等待 5 秒。\n"})
    runner.use_this_twinpage()
    code, out = runner.run(ACTION, "Run twinpage", STRICT="true")
    assert code == 1 and "file=docs/zh-CN/a.md" in out
    assert "stale" in runner.summary.read_text()
    assert runner.run(ACTION, "Run twinpage", COMMAND="release")[0] == 2


@pytest.mark.install
@pytest.mark.parametrize(
    ("path", "values"),
    [
        (ACTION, {"PYTHON": sys.executable, "EXTRAS": "[llm]"}),
        (None, {"TWINPAGE_SOURCE": f"git+{ROOT.as_uri()}"}),
    ],
)
def test_the_install_step_gives_a_twinpage_that_has_its_templates(runner, gate, path, values):
    code, out = runner.run(path or gate, "Install twinpage", **values)
    assert code == 0, out
    program = runner.folder / "twinpage/bin/twinpage"
    subprocess.run([program, "init", "--skills", "--sync"], cwd=runner.repo.root, check=True)
    assert runner.repo.read(".github/workflows/twinpage.yml") == gate.read_text()


def test_the_pre_commit_hook_fails_on_a_page_without_its_translation(runner):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *args = shlex.split(hook["entry"])
    assert (program, runner.repo.twinpage(*args).code) == ("twinpage", 0)
    runner.repo.write("docs/zh-CN/b.md", "新的一页。\n")
    assert runner.repo.twinpage(*args).code == 1
