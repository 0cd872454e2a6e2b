"""Which page readers meet first, when a project's own home page is missing or of no use here."""

import pytest

from support.site import MKDOCS, build, shown

PAGES = {
    "mkdocs.yml": MKDOCS,
    "docs/en/guide/start.md": "# Start\n\nRun the tool.\n",
    "docs/zh/guide/start.md": "# 开始\n\n运行这个工具。\n",
    "docs/en/guide/stop.md": "# Stop\n\nEnd the tool.\n",
    "docs/zh/guide/stop.md": "# 停止\n\n结束这个工具。\n",
}
FOR_MAINTAINERS = "# Building the docs\n\nRun `make html`, and look at [a page](en/guide/start.md).\n"


def site_of(repo, files):
    repo.commit(files=PAGES | files)
    (repo.root / "mkdocs.yml").write_text(MKDOCS.replace("[twinpage]", "[twinpage: {default_language: en}]"))
    site = build(repo.root)
    assert site.warnings == []
    return site


def test_a_home_page_that_only_its_own_generator_fills_gets_the_list_of_pages(repo):
    page = "---\ntitle: Home\npageType: home\n---\n\nimport Hero from './Hero'\n\n<Hero />\n"
    site = site_of(repo, {"docs/en/index.mdx": page, "docs/zh/index.mdx": page})
    assert shown("<" + site["."].article).startswith("Sample")
    assert site["."].links["Start"] == site["zh"].links["开始"] == "guide/start/"


def test_a_toctree_lists_its_pages_by_their_titles_in_the_readers_language(repo):
    page = "# Manual\n\n```{toctree}\n:maxdepth: 2\n\nguide/stop\nguide/start\n```\n"
    site = site_of(repo, {"docs/en/index.md": page, "docs/zh/index.md": page})
    assert site["zh"].links["停止"] == "guide/stop/"


def test_the_maintainers_readme_is_a_page_but_not_the_home_page(repo):
    site = site_of(repo, {"docs/README.md": FOR_MAINTAINERS})
    assert "make html" not in site["."].article and "make html" in site["readme"].article
    assert site["zh"].links["开始"] == "guide/start/"


def test_a_readme_that_leads_to_the_pages_is_the_home_page(repo):
    readme = "# Manual\n\nFirst [start](en/guide/start.md), then [stop](en/guide/stop.md).\n"
    assert "First" in site_of(repo, {"docs/README.md": readme})["."].article


@pytest.mark.parametrize("folders", [["docs"], ["docs/en", "docs/zh"]])
def test_a_readme_gives_way_to_an_index_beside_it(repo, folders):
    files = {f"{folder}/README.md": "# Building the docs\n\nRun `make html`.\n" for folder in folders}
    files |= {f"{folder}/index.mdx": "# Welcome\n\nRead on.\n" for folder in folders}
    site = site_of(repo, files)
    assert "Read on" in site["."].article and "Read on" in site["zh"].article
    assert "make html" in site["readme"].article
