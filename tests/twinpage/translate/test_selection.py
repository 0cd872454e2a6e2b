"""In a large project the pairs that are in sync are skipped, but no work is."""

from support.translating import EN, SOURCE, TARGET, ZH, round_trip, start
from twinpage.translate.plan.selection import select_pairs_to_plan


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
    planned = {pair.target for pair in select_pairs_to_plan(project, project.pairs)}
    assert planned == {EN, "docs/en/plinks.md", "docs/en/pbare.md", "docs/en/pshort.md"}
    assert round_trip(repo).code == 0
