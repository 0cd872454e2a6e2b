"""No symbolic link, wherever it stands, makes a command hang, show a private file or change one."""

import json
import os
import random
import shlex
import shutil
import signal
import sys
from contextlib import suppress

import pytest
from mkdocs.exceptions import MkDocsException

from support.pages import RECORD, SOURCE, TARGET, change_source, pair_files
from support.site import MKDOCS, build

pytestmark = pytest.mark.long

CANARY = "CANARY42"
PATIENCE = 120  # seconds for all the commands, so that a hang fails the test and does not stop the suite
GUIDE = (
    "# 指南\n\n![图](flow.svg) ![标志](../assets/logo.svg)\n\n"
    '--8<-- "src/sample.txt"\n\n```mermaid\ngraph TD\n```\n'
)
FILES = pair_files() | {
    ".gitignore": "private/\n",
    "twinpage.toml": 'forge = "local"\n[[pairs]]\nsource = "docs/*/zh-CN/*.md"\ntarget = "docs/*/en/*.md"\n'
    'mode = "generated"\n',
    "mkdocs.yml": MKDOCS.replace("material", "{name: material, custom_dir: overrides}"),
    "overrides/main.html": '{% extends "base.html" %}',
    "pyproject.toml": '[project]\nname = "app"\nversion = "0.1.0"\n',
    "CHANGELOG.md": "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A cache.\n",
    "docs/guide.md": GUIDE,
    "docs/flow.svg": "<svg/>",
    "assets/logo.svg": "<svg/>",
    "src/sample.txt": "sample\n",
    "summary.md": "A summary.\n",
}
FILE_PLACES = [
    *(SOURCE, TARGET, RECORD, "docs/research/zh-CN/new.md", "docs/guide.md", "docs/flow.svg"),
    *("assets/logo.svg", "src/sample.txt", "CHANGELOG.md", "pyproject.toml", "twinpage.toml"),
    *("packet.json", "summary.md", "overrides/main.html", "node_modules/mermaid/dist/mermaid.min.js"),
]
FOLDER_PLACES = ["docs", "docs/research/en", "docs/more", ".twinpage", "assets", ".agents", "site"]
SORTS = ["absolute", "outward", "ignored", "git", "chained", "dangling", "circular", "above"]
ENGINE = """
import json, sys
packet = json.load(sys.stdin)
open(sys.argv[1], "a").write(json.dumps(packet))
for segment in packet["segments"]:
    segment["translation"] = "The cache is kept on disk and stays valid after a restart."
json.dump(packet, sys.stdout)
"""


def seeded_cases():
    """Each place once, and each sort of link at two places or more."""
    sorts = SORTS * 3
    random.Random(22).shuffle(sorts)
    return list(zip([*FILE_PLACES, *FOLDER_PLACES], sorts, strict=False))


def private_folders(repo):
    outside = repo.root.parent / "outside"
    return {"outward": outside, "ignored": repo.root / "private", "git": repo.root / ".git/private"}


def hide(place, secret, is_folder):
    """Make `secret` what `place` was, so that twinpage would take it for that, and put the canary in it."""
    if place.exists():
        shutil.move(place, secret)
    if is_folder:
        secret.mkdir(exist_ok=True)
        (secret / "notes.md").touch()
    for file in secret.rglob("*") if is_folder else [secret]:
        if not file.is_dir():
            with file.open("a") as stream:
                stream.write(f"\n# {CANARY}\n")


def plant(repo, path, sort):
    """Replace what is at `path` with a link of this sort."""
    place, folders = repo.root / path, private_folders(repo)
    for folder in (*folders.values(), place.parent):
        folder.mkdir(parents=True, exist_ok=True)
    anywhere = random.Random(path).choice(list(folders.values()))
    secret = folders.get(sort, folders["outward"] if sort == "absolute" else anywhere) / place.name
    hide(place, secret, path in FOLDER_PLACES)
    if sort == "chained":
        (repo.root / "hop").symlink_to(os.path.relpath(secret, repo.root))
    destinations = {
        "chained": repo.root / "hop",
        "dangling": secret.with_name(f"absent{secret.suffix}"),
        "circular": place,
        "above": place.parent,
    }
    place.symlink_to(
        secret if sort == "absolute" else os.path.relpath(destinations.get(sort, secret), place.parent)
    )


def contents(folder):
    """The files below a folder, without following any link."""
    found = {}
    for parent, _, names in os.walk(folder):
        for file in (os.path.join(parent, name) for name in names):
            if not os.path.islink(file):
                with open(file, "rb") as stream:
                    found[file] = stream.read()
    return found


def run_everything(repo, caplog):
    """Run each command as a user would, and return what they all said."""
    engine = "--command", shlex.join([sys.executable, "-c", ENGINE, str(repo.root.parent / "sent")])
    said = []

    def run(*args):
        done = repo.twinpage(*args)
        said.append(done.out + done.err)
        return done

    def confirm(*args):
        done = run(*args, "--format", "json")
        if done.code == 3:
            run(*args, "--confirm", json.loads(done.out)["token"])

    for line in ("check", "check --base main", "status", "diff", "land --check", "glossary suggest --write"):
        run(*line.split())
    run("translate", "--export", "packet.json")
    run("translate", "--import", "packet.json")
    run("translate", "--force", *engine)
    for line in ("accept .", "changelog draft", "changelog add Fixed It.", "init --site --skills --ci"):
        run(*line.split())
    repo.commit("docs: keep what was written")
    run("land", "--dry-run", "--body-file", "summary.md")
    confirm("land", *engine)
    repo.git("checkout", "-qfB", "main")
    confirm("release")
    with suppress(MkDocsException):
        build(repo.root, site_dir=str(repo.root / "site"))
    return "\n".join([*said, caplog.text])


@pytest.fixture
def branch(repo):
    """A project in sync on main, and a branch on which its source has changed."""
    repo.commit("docs: begin", FILES)
    assert repo.twinpage("accept", ".").code == 0
    repo.commit("docs: record")
    repo.git("switch", "-qc", "topic")
    change_source(repo)
    previous = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("a command did not end"))
    signal.alarm(PATIENCE)
    yield repo
    signal.alarm(0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize(("path", "sort"), seeded_cases())
def test_no_link_makes_a_command_hang_or_reach_a_private_file(branch, caplog, path, sort):
    plant(branch, path, sort)
    branch.commit("docs: add a link")
    folders = private_folders(branch).values()
    private = {file: data for folder in folders for file, data in contents(folder).items()}

    said = run_everything(branch, caplog)

    assert {file: data for folder in folders for file, data in contents(folder).items()} == private
    assert CANARY not in said + branch.git("log", "--all", "--patch")
    written = contents(branch.root.parent).items()
    assert [file for file, data in written if CANARY.encode() in data and file not in private] == []
    assert f"{path} is a symbolic link" in said


def test_a_link_to_one_of_the_projects_own_files_is_followed_by_every_command(branch, caplog):
    """This also shows that the commands above do their work, and would carry a canary along."""
    (branch.root / "kept").mkdir()
    for path in (SOURCE, TARGET, ".twinpage", "docs/guide.md", "CHANGELOG.md"):
        place, behind = branch.root / path, branch.root / "kept" / path.replace("/", "-")
        place.rename(behind)
        place.symlink_to(os.path.relpath(behind, place.parent))
    branch.write("kept/docs-guide.md", f"{GUIDE}\n{CANARY}\n")
    branch.commit("docs: move the files")

    said = run_everything(branch, caplog)

    assert "symbolic link" not in said
    assert "stays valid after a restart" in branch.read(f"kept/{TARGET.replace('/', '-')}")
    assert "## [0.1." in branch.read("kept/CHANGELOG.md") and branch.git("tag")
    assert CANARY in branch.read("site/guide/index.html")
