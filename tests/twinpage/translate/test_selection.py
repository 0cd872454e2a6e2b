"""In a large project the pairs that are in sync are skipped, but no work is."""

from collections import Counter

from support.translating import EN, SOURCE, TARGET, ZH, round_trip, start
from twinpage.project.pairs import record_path
from twinpage.project.tree import WorkTree
from twinpage.translate.plan.selection import read_record_files, select_pairs_to_plan
from twinpage.translate.run import export_packet


def test_only_pairs_that_changed_link_to_one_or_lack_a_banner_or_block_are_planned(repo):
    start(repo)
    for name in [*map(str, range(20)), "links", "bare", "short"]:
        repo.write(f"docs/zh-CN/p{name}.md", SOURCE)
        repo.write(f"docs/en/p{name}.md", TARGET.replace("guide.md", f"p{name}.md"))
    repo.replace("docs/zh-CN/plinks.md", "下载", "[下载](guide.md#安装)")
    repo.replace("docs/en/plinks.md", "Download", "[Download](guide.md#install)")
    repo.write("docs/en/pbare.md", "".join(TARGET.splitlines(True)[:2] + TARGET.splitlines(True)[4:]))
    repo.replace("docs/en/pshort.md", "\nThe cache may be deleted.\n", "")
    repo.twinpage("accept", "docs")
    repo.commit()
    repo.replace(ZH, "安装", "用法")
    project = repo.project()
    record_files = read_record_files(project, project.pairs)
    planned = {pair.target for pair in select_pairs_to_plan(project, project.pairs, record_files)}
    assert planned == {EN, "docs/en/plinks.md", "docs/en/pbare.md", "docs/en/pshort.md"}
    assert round_trip(repo).code == 0


def test_an_export_reads_the_record_of_an_untouched_pair_only_once(repo, monkeypatch, tmp_path):
    start(repo)
    for number in range(20):
        repo.write(f"docs/zh-CN/p{number}.md", SOURCE)
        repo.write(f"docs/en/p{number}.md", TARGET.replace("guide.md", f"p{number}.md"))
    repo.twinpage("accept", "docs")
    repo.commit()
    repo.replace(ZH, "安装", "用法")
    project = repo.project()
    pairs = project.pairs

    reads = Counter()
    read = WorkTree.read

    def count_and_read(tree, path):
        reads[path] += 1
        return read(tree, path)

    monkeypatch.setattr(WorkTree, "read", count_and_read)
    assert export_packet(project, pairs, tmp_path / "packet.json").waiting
    assert reads[record_path("docs/en/p9.md")] == 1
