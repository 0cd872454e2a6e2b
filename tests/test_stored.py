"""What a released twinpage stored is still put to the same use.

The files in each folder of `stored/` were written by the commit that names it: see `make.py` there.
Never edit them.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from steadyhand import Toolbox, Trash
from support.model_server import ModelServer
from support.tools import files_in, plant

STORED = Path(__file__).parent / "stored/b9632f0"
SOURCE, TARGET = "docs/zh/cache.md", "docs/en/cache.md"
TIME_OUT, ENTRIES = "The time-out is 45 seconds.", "It holds at most 200 entries."


def restore(repo, case, commit="b9632f0"):
    """Put a repository back as that commit left it, and return what was noted about it."""
    folder = STORED.with_name(commit) / case
    facts = json.loads((folder / "facts.json").read_bytes())
    history = (folder / "history").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.root, input=history, check=True)
    repo.git("checkout", "-qf", facts["branch"])
    for part, place in (("uncommitted", "."), ("state", ".git/twinpage")):
        if (folder / part).exists():
            shutil.copytree(folder / part, repo.root / place, dirs_exist_ok=True)
    return facts


def run(repo, *args, code=0, **options):
    done = repo.twinpage(*args, **options)
    assert done.code == code, done.out + done.err
    return done


def verdicts(report):
    states = {(pair["source"], pair["target"]): pair["state"] for pair in report["pairs"]}
    return states, sorted((f["path"], f["line"], f["rule"], f["severity"]) for f in report["findings"])


def check(repo):
    return verdicts(repo.twinpage("check", "--format", "json").json)


def export(repo, *paths):
    run(repo, "translate", *paths, "--export", ".git/next.json")
    return json.loads(repo.read(".git/next.json"))


def assert_translated(repo):
    assert repo.read(TARGET).endswith(f"{TIME_OUT}\n\n{ENTRIES}\n")
    assert check(repo) == ({(SOURCE, TARGET): "synced"}, [])


@pytest.mark.parametrize("history", ["whole", "shallow"])
@pytest.mark.parametrize("revision", ["in-sync", "main"])
@pytest.mark.parametrize("commit", ["b9632f0", "f575d90"])
def test_records_and_configuration_give_the_same_verdicts(repo, tmp_path, commit, revision, history):
    expected = verdicts(restore(repo, "records", commit)[revision])
    clone = repo.clone(tmp_path / "clone", "--branch", revision, *(["--depth=1"] * (history == "shallow")))
    before = clone.files()
    assert check(clone) == expected
    assert clone.files() == before


@pytest.mark.parametrize("revision", ["adopted", "main"])
def test_debt_and_the_commits_since_a_record_give_the_same_verdicts(repo, revision):
    expected = verdicts(restore(repo, "history", "f575d90")[revision])
    repo.git("checkout", "-qB", "main", revision)
    assert check(repo) == expected


@pytest.mark.parametrize("revision", ["in-sync", "main"])
def test_records_of_invalid_front_matter_give_the_same_verdicts(repo, revision):
    states, findings = verdicts(restore(repo, "invalid_front_matter", "f575d90")[revision])
    repo.git("checkout", "-q", revision)
    for mode in ("generated", "translated"):  # its values are no longer checked, so the source is named too
        findings += [(f"{mode}/zh/{name}.md", 2, "markup", "warning") for name in ("source", "both")]
    assert check(repo) == (states, sorted(findings))


@pytest.mark.parametrize(
    ("commit", "revision"),
    [
        ("b9632f0", "adopted"),
        ("b9632f0", "behind"),
        *(("f575d90", name) for name in ("adopted", "behind", "main")),
    ],
)
def test_records_of_syntax_that_was_misread_give_the_same_verdicts(repo, commit, revision):
    """A finding may now stand on another line of what was one block."""

    def of_sync(states, findings):
        rules = ("stale", "hand-edited", "unrecorded")
        return states, {(path, rule, severity) for path, _, rule, severity in findings if rule in rules}

    expected = verdicts(restore(repo, "dialects", commit)[revision])
    repo.git("checkout", "-qB", "main", revision)
    assert of_sync(*check(repo)) == of_sync(*expected)


def test_an_old_record_still_knows_a_misread_block_that_both_sides_have_edited_since(repo):
    restore(repo, "dialects", "f575d90")
    repo.git("checkout", "-qB", "main", "adopted")
    for path, old, new in [("debt/en/nuxt.md", "30", "52"), ("debt/zh/nuxt.md", "45", "63")]:
        repo.commit(files={path: repo.read(path).replace(old, new)})
    assert ("debt/zh/nuxt.md", 3, "stale", "error") in check(repo)[1]


def test_a_record_of_invalid_front_matter_holds_once_that_is_mended(repo):
    restore(repo, "invalid_front_matter", "f575d90")
    repo.git("checkout", "-q", "in-sync")
    repo.replace("generated/zh/both.md", "缓存: 用法", '"缓存: 用法"')
    repo.replace("generated/en/both.md", "Cache: usage", '"Cache: usage"')
    assert repo.findings("generated/zh/both.md") == []


def test_a_record_of_a_page_in_an_older_encoding_holds_once_that_is_named(repo):
    expected = verdicts(restore(repo, "older_encoding", "f575d90")["main"])
    repo.write("twinpage.toml", repo.read("twinpage.toml") + '[encodings]\n"docs/zh/**" = "gb18030"\n')
    assert check(repo) == expected


@pytest.mark.parametrize("commit", ["b9632f0", "f575d90"])
def test_an_old_record_is_unreviewed_in_a_generated_pair_and_people_s_work_elsewhere(repo, commit):
    restore(repo, "records", commit)
    repo.git("checkout", "-q", "in-sync")
    generated = {pair.target for pair in repo.project().pairs if pair.mode.owns_target}
    pairs = run(repo, "status", "--format", "json").json["pairs"]
    assert generated and len(generated) < len(pairs)
    for pair in pairs:
        prose = {each["reviewed"] for each in pair["verdicts"] if each["kind"] in ("heading", "paragraph")}
        assert prose == {pair["target"] not in generated}, pair["target"]


def test_accepting_over_old_records_keeps_waivers_and_the_order_of_items(repo):
    facts = restore(repo, "records")
    repo.git("checkout", "-q", "in-sync")
    run(repo, "accept", ".")
    assert check(repo) == verdicts(facts["in-sync"])


def test_only_the_blocks_that_an_old_record_calls_stale_are_translated(repo):
    restore(repo, "records")
    packet = export(repo, "guide/zh/material.md")
    answers = {
        "请先备份配置。": "Back up your settings first.",
        "日志保留 9 天。": "Logs are kept for 9 days.",
    }
    assert [segment["source"] for segment in packet["segments"]] == list(answers)
    for segment in packet["segments"]:
        segment["translation"] = answers[segment["source"]]
    expected = repo.read("guide/en/material.md").replace("your data", "your settings").replace("7 d", "9 d")
    run(repo, "translate", "--import", write_packet(repo, packet))
    assert repo.read("guide/en/material.md") == expected
    assert repo.findings("guide/zh/material.md") == []


def write_packet(repo, packet):
    repo.write(".git/next.json", json.dumps(packet))
    return ".git/next.json"


def test_a_filled_work_packet_is_imported(repo):
    restore(repo, "packet")
    run(repo, "translate", "--import", "packet.json")
    assert_translated(repo)


def test_a_kept_answer_is_not_asked_for_again(repo):
    restore(repo, "answers")
    packet = export(repo)
    assert [segment["source"] for segment in packet["segments"]] == ["最多保存 200 个条目。"]
    packet["segments"][0]["translation"] = ENTRIES
    run(repo, "translate", "--import", write_packet(repo, packet))
    assert_translated(repo)


def test_a_page_that_was_written_without_its_record_gets_it(repo):
    restore(repo, "journal")
    assert check(repo)[0] != {(SOURCE, TARGET): "synced"}
    run(repo, "translate")
    assert_translated(repo)
    assert "??" not in repo.git("status", "--porcelain")


def test_an_approved_command_runs_until_its_script_changes(repo):
    restore(repo, "approved_command")
    run(repo, "translate")
    assert TIME_OUT in repo.read(TARGET)
    repo.git("checkout", ".")
    repo.replace("fill.sh", "sed", "sed -e")
    assert "--approve-engine" in run(repo, "translate", code=2).err


def test_an_approved_server_is_used_without_asking(repo):
    restore(repo, "approved_server")
    with ModelServer({"超时为 45 秒。": TIME_OUT}) as proxy:
        run(repo, "translate", env={"http_proxy": proxy.url().removesuffix("/v1"), "no_proxy": ""})
    assert TIME_OUT in repo.read(TARGET)


def test_an_open_local_pull_request_is_updated_and_merged(repo):
    restore(repo, "open_pull")
    gate = run(repo, "land", "--format", "json", code=3).json
    assert any("has a new description" in step["detail"] for step in gate["steps"])
    run(repo, "land", "--confirm", gate["token"])
    assert repo.git("show", "main:app.py") == "retries = 3"


def test_a_squashed_local_pull_request_is_known_as_merged(repo):
    restore(repo, "merged_pull")
    before = repo.git("for-each-ref")
    assert "already merged" in run(repo, "land").out
    assert repo.git("for-each-ref") == before


def test_files_that_land_left_uncommitted_are_committed(repo):
    restore(repo, "uncommitted")
    written = repo.read("CHANGELOG.md")
    assert repo.git("status", "--porcelain") == "M CHANGELOG.md"
    run(repo, "land", code=3)
    assert repo.git("status", "--porcelain") == ""
    assert repo.read("CHANGELOG.md") == written


def test_a_release_that_stopped_before_its_tag_continues_with_its_token(repo):
    token = restore(repo, "untagged_release")["token"]
    commit = repo.git("rev-parse", "HEAD")
    assert repo.git("tag") == ""
    run(repo, "release", "--confirm", token)
    assert repo.git("rev-parse", "v0.1.0^{commit}") == commit


def test_a_release_that_failed_to_verify_is_verified_again(repo):
    token = restore(repo, "unverified_release")["token"]
    before = repo.git("for-each-ref")
    run(repo, "release", "--confirm", token, code=1)
    repo.write(".git/works", "")
    assert "Released v0.1.0" in run(repo, "release", "--confirm", token).out
    assert repo.git("for-each-ref") == before


def test_the_trash_lists_its_snapshots_newest_first_with_their_exact_bytes():
    trash = Trash(STORED / "trash")
    assert [(each.path, trash.load(each.id)[1].decode()) for each in trash.list()] == [
        ("/tmp/teapot/notes.txt", "\ufeff第二稿\r\n"),
        ("/tmp/teapot/notes.txt", "\ufeff第一稿\r\n"),
    ]


def test_a_snapshot_is_restored(tmp_path):
    """Only the folder in the snapshot is changed, so that nothing is written outside the test's own."""
    oldest = min((STORED / "trash").iterdir())
    (tmp_path / "trash").mkdir()
    (tmp_path / "trash" / oldest.name).write_bytes(
        oldest.read_bytes().replace(b"/tmp/teapot", bytes(tmp_path))
    )
    with Toolbox(tmp_path, trash=tmp_path / "trash") as box:
        result = box.restore(oldest.stem)
    assert not result.is_error, result.text
    assert (tmp_path / "notes.txt").read_bytes().decode() == "\ufeff第一稿\r\n"


def test_a_patch_that_steadyhand_was_killed_in_is_taken_back(tmp_path, monkeypatch):
    """Here too only the folder is changed."""
    stored, root = STORED.with_name("f575d90") / "steadyhand_journal", tmp_path / "teapot"
    shutil.copytree(stored / "files", root)
    [journal] = (stored / "journal").iterdir()
    plant(
        tmp_path / "steadyhand/journal",
        {journal.name: journal.read_bytes().replace(b"/tmp/teapot", bytes(root))},
    )
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with Toolbox(root=root) as box:
        assert box.read("moved").notes == ("[an interrupted change to 5 paths was taken back]",)
    assert files_in(root) == {"changed": "旧\r\n".encode(), "moved": b"two\n", "deleted": b"three\n"}
