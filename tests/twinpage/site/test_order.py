"""The navigation follows the order that a project already has."""

import pytest

from twinpage.language import CHINESE, ENGLISH
from twinpage.site.model.addresses import Addresses
from twinpage.site.model.navigation import MenuFolder, build_outline
from twinpage.site.model.order import find_order
from twinpage.site.model.site import Site

CONFIG = """\
[[pairs]]
source = "docs/en/**/*.md"
target = "docs/zh/**/*.md"
source-language = "en"
target-language = "zh"
"""
MENUS = {
    "MkDocs": {"mkdocs.yml": "docs_dir: .\nx: !ENV [A, b]\nnav:\n- {title}: [z/b.md, z/a.md]\n- m.md\n"},
    "Sphinx": {
        "index.rst": ".. toctree::\n   :caption: {title}\n\n   z/b.md\n   A <z/a>\n\nText\n\n"
        ".. toctree::\n\n   m\n"
    },
    "Sphinx sections": {
        "index.rst": "Top\n===\n\n.. toctree::\n\n   z/index\n   m\n",
        "z/index.rst": ".. _z:\n\n======\n{title}\n======\n\n.. toctree::\n\n   b\n   a\n   ../index\n",
    },
    "Sphinx beside its folder": {
        "index.md": "```{toctree}\nbasics.rst\nm\n```\n",
        "basics.rst": "{title}\n------\n\n.. toctree::\n\n   z/b\n   z/a\n",
    },
    "Rspress top bar": {
        "_nav.json": """[{"text": "{title}", "link": "/z/b", "activeMatch": "/z/"},
            {"text": "More", "items": [{"text": "M", "link": "/m"}, {"link": "https://a.test/"}]}]""",
        "z/_meta.json": '["b", "a"]',
    },
    "MyST": {"index.md": "```{toctree}\n:caption: {title}\nz/b\nz/a\n```\n\n```{toctree}\nm\n```\n"},
    "Rspress": {"_meta.json": '[{"name": "z", "label": "{title}"}, "m"]', "z/_meta.json": '["b", "a"]'},
    "Nextra": {"_meta.json": '{"z": "{title}", "m": {}}', "z/_meta.json": '{"b": "B", "a": "A"}'},
    "mdBook": {"SUMMARY.md": "# {title}\n\n- [B](z/b.md)\n  - [A](z/a.md)\n\n# More\n\n- [M](m.md)\n"},
    "awesome-pages": {".pages": "nav: [z, m.md]\n", "z/.pages": "title: {title}\nnav: [b.md, a.md]\n"},
    "Docusaurus": {
        "z/_category_.json": '{"label": "{title}", "position": 1}',
        "z/b.md": "---\nsidebar_position: 2\n---\n",
        "z/a.md": "---\nsidebar_position: 10\n---\n",
        "m.md": "---\nsidebar_position: 1.5\n---\n",
    },
}


def order_of(repo, files):
    repo.write("twinpage.toml", CONFIG)
    for tag, title in [("en", "Basics"), ("zh", "基础")]:
        for name, text in (dict.fromkeys(("m.md", "z/a.md", "z/b.md"), "# T\n") | files).items():
            repo.write(f"docs/{tag}/{name}", text.replace("{title}", title))
    project, remarks = repo.project(), []
    site = Site(
        project, "docs", project.tree.paths - {"twinpage.toml"}, Addresses((ENGLISH, CHINESE)), ENGLISH
    )
    return find_order(site, remarks.append), remarks


@pytest.mark.parametrize("generator", MENUS)
def test_pages_and_folders_keep_their_order_and_each_languages_title(repo, generator):
    order, remarks = order_of(repo, MENUS[generator])
    assert build_outline(["m.md", "z/a.md", "z/b.md"], order=order).items == (
        MenuFolder("z/", ("z/b.md", "z/a.md")),
        "m.md",
    )
    assert order.titles["z/"] == {ENGLISH: "Basics", CHINESE: "基础"}
    assert remarks == []


def test_a_menu_that_cannot_be_read_is_named_and_passed_over(repo):
    order, remarks = order_of(repo, {"_meta.json": "[oops"})
    assert order.positions == {}
    assert remarks[0].startswith("docs/en/_meta.json does not count for the navigation")
