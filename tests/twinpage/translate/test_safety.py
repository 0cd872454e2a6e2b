"""No write replaces what a person made and cannot get back."""

import json
import os
import subprocess
import sys

import pytest

from support.translating import (
    ANSWERS,
    EN,
    SOURCE,
    TARGET,
    ZH,
    bring_back,
    export,
    packet_file,
    round_trip,
    start,
)

OTHER = "docs/zh-CN/other.md"
PACKET = ".git/twinpage/packet.json"
FILL = ["--command", f"{sys.executable} -c 'raise SystemExit(\"nothing should be sent\")'"]


def link_page(root):
    (root / EN).symlink_to("../zh-CN/guide.md")


def link_folder(root):
    (root / "docs/en").rmdir()
    (root / "docs/en").symlink_to("zh-CN")


def link_hard(root):
    os.link(root / ZH, root / EN)


def link_source(root):
    (root / ZH).rename(root / EN)
    (root / ZH).symlink_to("../en/guide.md")


def link_other_page(root):
    (root / EN).symlink_to("../zh-CN/other.md")


def link_no_page(root):
    (root / EN).symlink_to("../../twinpage.toml")


@pytest.mark.parametrize(
    "link", [link_page, link_folder, link_hard, link_source, link_other_page, link_no_page]
)
def test_a_target_that_is_another_file_is_not_written_even_by_force(repo, link):
    start(repo, target=None).write(OTHER, "运行\n")
    (repo.root / "docs/en").mkdir()
    link(repo.root)
    before = repo.files()
    run = repo.twinpage("translate", "--all", "--force", ZH, *FILL)
    assert (run.code, repo.files()) == (1, before)
    cause = "linked folder" if link is link_folder else "are one file"
    assert cause in run.err and "nothing should be sent" not in run.err


def test_a_target_may_be_a_link_to_its_own_page_elsewhere(repo):
    start(repo)
    (repo.root / EN).rename(repo.root / "GUIDE.md")
    (repo.root / EN).symlink_to("../../GUIDE.md")
    repo.replace(ZH, "30", "45")
    assert round_trip(repo).code == 0
    assert "45 seconds" in repo.read("GUIDE.md")


@pytest.mark.parametrize("accepted", [False, True])
def test_all_keeps_handwritten_text_until_git_has_it_or_it_is_forced(repo, accepted):
    start(repo, mode="translated")
    packet = export(repo, "--all")
    repo.replace(EN, "may be deleted", "is yours to delete")
    if accepted:
        repo.twinpage("accept", ZH)
    before = repo.files()
    run = bring_back(repo, packet, lambda segment: ANSWERS[segment["source"]])
    assert (run.code, repo.files()) == (1, before) and f"{EN}:12" in run.err and "--force" in run.err
    assert repo.twinpage("translate", "--import", packet_file(repo), "--force", "--dry-run").code == 0
    repo.commit()
    assert repo.twinpage("translate", "--import", packet_file(repo)).code == 0
    assert "may be deleted" in repo.read(EN)


def test_all_replaces_what_translate_itself_wrote_and_nobody_committed(repo):
    assert round_trip(start(repo, target=None, mode="translated")).code == 0
    assert round_trip(repo, "--all", answers={"下载": "Fetch"}).code == 0
    assert "- Fetch" in repo.read(EN)


@pytest.mark.parametrize(
    "content",
    [
        '{"name": "app"}',
        "[1]",
        "{",
        '{"segments": [{"id": "a", "start": 0}]}',
        '{"segments": [], "name": "x"}',
    ],
)
def test_export_overwrites_no_other_json(repo, content):
    start(repo, target=None).write("data.json", content)
    run = repo.twinpage("translate", "--export", "data.json")
    assert (run.code, repo.read("data.json")) == (2, content) and "not a work packet" in run.err


def answer(repo, file, source, text):
    packet = json.loads(repo.read(file))
    next(each for each in packet["segments"] if each["source"] == source)["translation"] = text
    repo.write(file, json.dumps(packet))


def typed(repo, file):
    return {each["source"]: each["translation"] for each in json.loads(repo.read(file))["segments"]}


@pytest.mark.parametrize(("file", "flags"), [(PACKET, []), ("p.json", ["--export", "p.json"])])
def test_answers_for_one_page_outlast_a_run_on_another_until_they_are_imported(repo, file, flags):
    start(repo, "下载\n\n解压\n", None).write(OTHER, "运行\n")
    repo.twinpage("translate", ZH, *flags)
    answer(repo, file, "下载", "Fetch")
    assert "keeps 2 blocks" in repo.twinpage("translate", OTHER, *flags).out
    assert typed(repo, file) == {"运行": None, "下载": "Fetch", "解压": None}
    answer(repo, file, "解压", "Unpack")
    answer(repo, file, "运行", "Run")
    assert repo.twinpage("translate", "--import", file).code == 0
    assert "Fetch\n\nUnpack" in repo.read(EN)
    repo.write(OTHER, "安装\n")
    assert repo.twinpage("translate", *flags).err == ""
    assert typed(repo, file) == {"安装": None} and "unused" not in repo.read(file)


def test_an_answer_whose_block_has_changed_is_set_aside_and_not_lost(repo):
    start(repo, target=None).twinpage("translate")
    answer(repo, PACKET, "超时为 30 秒。", "Half a minute at most.")
    repo.write(ZH, SOURCE.replace("30", "45"))
    assert '"unused"' in repo.twinpage("translate").err
    assert repo.twinpage("translate").err == ""
    assert [each["translation"] for each in json.loads(repo.read(PACKET))["unused"]] == [
        "Half a minute at most."
    ]


KILLED = """
import os, sys
from twinpage.cli import main
sys.addaudithook(lambda name, a: name == "os.rename" and ".sync" in str(a[1]) and os.kill(os.getpid(), 9))
main()
"""


def test_a_writer_with_no_journal_removes_the_temporary_file_of_its_killed_run(repo):
    start(repo).replace(ZH, "可以删除", "可删除")
    subprocess.run([sys.executable, "-c", KILLED, "accept", ZH], cwd=repo.root, check=False)
    assert list(repo.root.rglob("*.tmp"))
    assert repo.twinpage("accept", ZH).code == 0
    assert not list(repo.root.rglob("*.tmp"))


@pytest.mark.parametrize(("path", "title"), [(ZH, "指南"), (EN, "Guide")])
@pytest.mark.parametrize("mode", ["generated", "translated"])
def test_a_pair_with_invalid_front_matter_is_left_as_it_is(repo, mode, path, title):
    start(repo, f"---\ntitle: 指南\n---\n\n{SOURCE}", f"---\ntitle: Guide\n---\n\n{TARGET}", mode)
    repo.replace(path, f"title: {title}", f"title: {title}: 2")
    repo.replace(ZH, "30", "45")
    before = repo.files()
    run = repo.twinpage("translate", "--force", *FILL)
    assert (run.code, repo.files()) == (1, before)
    assert f"{path}:2: the front matter is not valid YAML" in run.err
