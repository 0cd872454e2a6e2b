import pytest

from support.site import build
from twinpage.site.model.repository import find_repository
from twinpage.site.scaffold import plan_site_files

CHINESE, ENGLISH = "# 安装\n\n先安装这个工具。\n", "# Install\n\nFirst install the tool.\n"
BANNER = "\n> Generated from the Chinese source [`x`](../zh-CN/x.md). Do not edit by hand.\n\n"
FROM_ENGLISH = """\
[[pairs]]
source = "docs/en/docs/**/*.md"
target = "docs/zh/docs/**/*.md"
source-language = "en"
target-language = "zh-CN"
"""
LAYOUTS = {
    "nested": (
        {
            "docs/research/zh-CN/x.md": CHINESE,
            "docs/research/en/x.md": ENGLISH.replace("\n\n", f"\n{BANNER}"),
        },
        {"research/x", "en/research/x"},
    ),
    "folder, from English": (
        {"docs/zh/docs/x.md": CHINESE, "docs/en/docs/x.md": ENGLISH, "twinpage.toml": FROM_ENGLISH},
        {"x", "zh/x"},
    ),
    "folders at the root": ({"zh/x.md": CHINESE, "en/x.md": ENGLISH}, {"x", "en/x"}),
    "suffix, in two folders": (
        {
            f"{top}/x.{tag}.md": text
            for top in ("docs", "ui")
            for tag, text in [("zh", CHINESE), ("en", ENGLISH)]
        },
        {"x", "en/x", "ui/x", "en/ui/x"},
    ),
    "a README and a changelog": (
        {"README.zh-CN.md": CHINESE, "README.md": ENGLISH, "CHANGELOG.md": "# Changelog\n"},
        {"readme", "en/readme", "CHANGELOG", "en/CHANGELOG"},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_init_gives_any_layout_a_site_that_builds_and_a_home_page_that_passes_check(repo, layout):
    files, urls = LAYOUTS[layout]
    repo.commit(files=files)
    assert repo.twinpage("init", "--site").code == 0
    assert repo.findings() == []
    site = build(repo.root)
    assert site.warnings == []
    assert urls <= site.urls
    homes = site["."].article + site["zh" if "zh" in site.urls else "en"].article
    assert "欢迎阅读" in homes and "Welcome" in homes
    assert plan_site_files(repo.project()) == []


def test_no_home_page_is_written_beside_that_of_sphinx(repo):
    pages = {"docs/zh/a.md": CHINESE, "docs/en/a.md": ENGLISH}
    repo.commit(files=pages | {"docs/zh/index.rst": "首页\n====\n", "docs/en/index.rst": "Home\n====\n"})
    assert repo.twinpage("init", "--site").code == 0
    assert (repo.root / "mkdocs.yml").exists() and not list(repo.root.glob("docs/**/index*.md"))


def test_a_home_page_or_configuration_that_is_there_is_left_alone(repo):
    repo.commit(files={"docs/zh/README.md": CHINESE, "docs/en/README.md": ENGLISH})
    assert [change.path for change in plan_site_files(repo.project())] == ["mkdocs.yml"]
    repo.write("mkdocs.yaml", "site_name: Mine\n")
    assert plan_site_files(repo.project()) == []


@pytest.mark.parametrize(
    ("remote", "edit"),
    [
        ("https://user:secret@github.com/o/r.git", "https://github.com/o/r/edit/main/a%20b.md"),
        ("git@codeberg.org:o/r.git", "https://codeberg.org/o/r/_edit/main/a%20b.md"),
        ("https://gitlab.com/g/o/r.git", "https://gitlab.com/g/o/r/-/edit/main/a%20b.md"),
        ("/srv/git/r.git", None),
    ],
)
def test_the_repository_comes_from_the_remote_without_its_credentials(repo, remote, edit):
    repo.commit()
    repo.git("remote", "add", "origin", remote)
    repo.git("switch", "-q", "-c", "topic")
    repository = find_repository(repo.project(), None)
    assert (repository and repository.make_link("edit", "a b.md")) == edit
