"""Twins follow a source that is renamed or deleted, and a section that moves to another page."""

import subprocess

import pytest

import twinpage
from support.translating import EN, RECORD, ZH, start

SOURCE = "# Cache\n\nSee [the index](index.md).\n\n## FAQ\n\n```js\nconst ttl = 30;\n```\n"
OWN = "也欢迎加入我们的中文聊天群，那里每天都有人值班答疑。"
TARGET = (
    f"# 缓存\n\n参见[首页](index.md)。\n\n## 常见问题 {{#faq}}\n\n"
    f"```js\n// 单位是分钟\nconst ttl = 30;\n```\n\n{OWN}\n"
)
INDEX = "# Home\n\nRead about [the cache](a.md#faq).\n"
HOME = "# 首页\n\n请阅读[缓存](a.md#faq)。\n\n中文读者可以直接从[这一页](./a)开始，其余各页可以稍后再读。\n"
PAGES = {"a.md": (SOURCE, TARGET), "index.md": (INDEX, HOME)}


def move(team, old, new):
    (team.root / "docs/en" / new).parent.mkdir(exist_ok=True)
    team.git("mv", f"docs/en/{old}", f"docs/en/{new}")


@pytest.mark.parametrize(("is_recorded", "is_committed"), [(True, False), (False, True), (False, False)])
def test_a_twin_and_the_links_to_it_follow_a_rename_with_no_answer(team, is_recorded, is_committed):
    team.start(PAGES, is_recorded)
    move(team, "a.md", "deep/b.md")
    team.replace("docs/en/deep/b.md", "index.md", "../index.md")
    team.replace("docs/en/index.md", "a.md", "deep/b.md")
    if is_committed:
        team.commit()
    run = team.twinpage("translate")
    assert (run.code, run.err) == (0, "") and "moved docs/zh/a.md to docs/zh/deep/b.md" in run.out
    assert team.read("docs/zh/deep/b.md") == TARGET.replace("index.md", "../index.md")
    assert team.read("docs/zh/index.md") == HOME.replace("a.md", "deep/b.md").replace("./a", "./deep/b")
    assert (
        not (team.root / "docs/zh/a.md").exists() and not (team.root / ".twinpage/docs/zh/a.md.sync").exists()
    )
    assert not team.errors() and team.twinpage("translate").out == "Nothing to translate.\n"


def test_a_page_that_is_renamed_and_edited_moves_at_once_and_is_asked_only_for_the_edit(team):
    team.start({"a.md": (SOURCE, TARGET)})
    move(team, "a.md", "b.md")
    team.replace("docs/en/b.md", "# Cache", "# The cache folder")
    files = team.files()
    assert [each.source for each in twinpage.translate(team.root, dry_run=True).waiting] == [
        "The cache folder"
    ]
    assert team.files() == files
    assert twinpage.translate(team.root).removed == ("docs/zh/a.md",)
    assert team.read("docs/zh/b.md") == TARGET and team.errors() == {("stale", "docs/en/b.md"): 1}
    team.translate({"The cache folder": "缓存目录"})
    assert team.read("docs/zh/b.md") == TARGET.replace("# 缓存", "# 缓存目录")


def test_an_export_moves_nothing_and_its_import_moves_the_twin(team):
    team.start({"a.md": (SOURCE, TARGET)})
    move(team, "a.md", "b.md")
    team.twinpage("translate", "--export", "../packet.json")
    assert team.read("docs/zh/a.md") == TARGET
    team.twinpage("translate", "--import", "../packet.json")
    assert team.read("docs/zh/b.md") == TARGET


def test_a_twins_own_image_moves_with_a_renamed_folder(team):
    team.write("docs/en/old/flow.png", "English")
    team.write("docs/zh/old/flow.png", "Chinese")
    team.start({"old/a.md": ("# Flow\n\n![Flow](flow.png)\n", "# 流程\r\n\r\n![流程](flow.png)\r\n")})
    move(team, "old", "new")
    assert team.translate({}) == []
    assert (team.root / "docs/zh/new/a.md").read_bytes().decode() == "# 流程\r\n\r\n![流程](flow.png)\r\n"
    assert team.read("docs/zh/new/flow.png") == "Chinese" and team.findings() == []


def test_a_generated_twin_goes_with_its_source_unless_a_person_added_to_it(repo):
    start(repo)
    repo.git("rm", "-q", ZH)
    repo.write(EN, repo.read(EN) + "\nA note of my own.\n")
    assert "it holds text that was not generated" in repo.twinpage("translate").err
    repo.git("checkout", EN)
    assert repo.twinpage("translate").out == f"removed {EN}: its source is gone\n"
    assert not (repo.root / EN).exists() and not (repo.root / RECORD).exists()


def test_naming_only_the_old_twin_of_a_renamed_source_moves_it_too(repo):
    start(repo)
    repo.git("mv", ZH, "docs/zh-CN/b.md")
    assert repo.twinpage("translate", EN).out.startswith(f"moved {EN} to docs/en/b.md")


def test_a_persons_twin_stays_and_the_help_removes_it_as_printed(team):
    team.start(PAGES)
    team.git("rm", "-q", "docs/en/a.md")
    command = team.twinpage("translate").err.split("`")[1]
    assert command in next(each["help"] for each in team.findings() if each["rule"] == "orphan")
    assert team.read("docs/zh/a.md") == TARGET
    subprocess.run(command, shell=True, cwd=team.root / "docs", check=True)
    assert (
        not (team.root / "docs/zh/a.md").exists() and not (team.root / ".twinpage/docs/zh/a.md.sync").exists()
    )


SECTION, TRANSLATED = SOURCE[SOURCE.index("## FAQ") :], TARGET[TARGET.index("## 常见问题") :]


def test_a_section_takes_its_id_comments_and_own_paragraphs_to_another_page(team):
    team.start({"a.md": (SOURCE, TARGET), "b.md": ("# Help\n\n## Forum\n", "# 帮助\n\n## 论坛\n")})
    team.replace("docs/en/a.md", f"\n{SECTION}", "")
    team.replace("docs/en/b.md", "## Forum", f"{SECTION}\n## Forum")
    assert team.translate({}) == []
    assert team.read("docs/zh/a.md") == TARGET.replace(f"\n{TRANSLATED}", "")
    assert team.read("docs/zh/b.md") == f"# 帮助\n\n{TRANSLATED}\n## 论坛\n"
    assert not team.errors()


def test_a_section_stays_in_its_old_page_until_the_new_one_can_be_written(team):
    team.start({"a.md": (SOURCE, TARGET)})
    team.replace("docs/en/a.md", f"\n{SECTION}", "")
    team.write("docs/en/b.md", f"# Help\n\n{SECTION}")
    assert twinpage.translate(team.root).written == ()
    assert team.translate({"Help": "帮助"}) == ["Help"]
    assert team.read("docs/zh/b.md") == f"# 帮助\n\n{TRANSLATED}" and OWN not in team.read("docs/zh/a.md")
