"""A Markdown file that other pages import is a part of them."""

from support.pages import pair_files
from support.site import MKDOCS, build

IMPORTS = "import Part from './parts/part.mdx'\nimport Whole from './whole.mdx'\n\n"


def test_an_imported_file_is_shown_with_its_links_and_is_no_page_unless_one_links_to_it(repo):
    pages = {
        "docs/a.mdx": IMPORTS + "# A\n\n- <Part />\n\n<Whole />\n\n[Whole](whole.mdx)\n",
        "docs/parts/part.mdx": "[Part](../whole.mdx) and [top](#a)\n",
        "docs/whole.mdx": "Whole text\n",
    }
    repo.commit(files=pair_files() | pages | {"mkdocs.yml": MKDOCS})
    site = build(repo.root)
    assert '<a href="../whole/">Part</a> and <a href="#a">top</a>' in site["a"].article
    assert "Whole text" in site["a"].article
    assert ("whole" in site.urls, list(site.folder.rglob("part*")), site.warnings) == (True, [], [])
