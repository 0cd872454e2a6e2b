"""The site publishes the project's own files, and says what it leaves out."""

import pytest
from mkdocs.exceptions import MkDocsException

from support.pages import pair_files
from support.site import MKDOCS, build


@pytest.fixture
def docs(repo):
    files = {"mkdocs.yml": MKDOCS, ".gitignore": ".env\n*.key\nnode_modules\n", "shared/a.md": "# 共享\n"}
    repo.commit("docs: begin", pair_files() | files)
    for path in (".env", "shared/id.key", "../outside.md"):
        repo.write(path, "SECRET\n")
    return repo


def link(repo, links):
    for path, destination in links.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to(destination)


def leaks(site):
    return [file for file in site.folder.rglob("*") if file.is_file() and b"SECRET" in file.read_bytes()]


def test_each_file_that_is_left_out_is_named_once_and_the_rest_is_built(docs):
    links = {"docs/x.mdx": "../.env", "docs/x.png": "../../outside.md", "CHANGELOG.md": "../outside.md"}
    link(docs, links | {"docs/shared": "../shared"})
    docs.write("docs/research/zh-CN/old.md", "# 旧编码\n".encode("gbk"))
    site = build(docs.root)
    named = sorted(warning.split()[1] for warning in site.warnings)
    assert named == sorted([*links, "docs/shared/id.key", "docs/research/zh-CN/old.md"])
    assert all("left out" in warning for warning in site.warnings)
    assert {"shared/a", "en/research/cache"} <= site.urls and "research/old" not in site.urls
    assert leaks(site) == []


def test_the_links_of_an_ignored_folder_that_the_site_excludes_stop_nothing(docs):
    link(docs, {"docs/node_modules/theme": "../../shared", "docs/node_modules/env": "../../.env"})
    site = build(docs.root, exclude_docs="node_modules/")
    assert (site.warnings, leaks(site)) == ([], [])


DOUBLING = {f"d{n}/{name}": f"../d{n + 1}" for n in range(30) for name in "ab"}


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ({"docs/all": "/"}, "docs/all is a symbolic link that leaves the repository"),
        ({"docs/a": "../shared", "shared/out": "/"}, "docs/a/out is a symbolic link that leaves"),
        ({"docs/a": ".", "docs/b": "."}, "is a symbolic link that goes round in a circle"),
        (
            {"docs/a": "../shared", "shared/b": "../docs"},
            "shared/b is a symbolic link to a folder that holds",
        ),
        (DOUBLING | {"docs/a": "../d0", "d30/a.md": "../shared/a.md"}, "in over 100 ways"),
    ],
)
def test_a_linked_folder_that_mkdocs_must_not_walk_stops_the_build(docs, caplog, links, cause):
    link(docs, links)
    with pytest.raises(MkDocsException):
        build(docs.root)
    assert cause in caplog.text


def test_the_snippets_extension_reads_only_what_an_include_would(docs, monkeypatch):
    link(docs, {"shared/out.md": "../../outside.md"})
    names = ("shared/a.md", ".env", "shared/out.md")
    docs.write("docs/page.md", "\n\n".join(f'--8<-- "{name}"' for name in names))
    docs.write("mkdocs.yml", MKDOCS.replace("[twinpage]", "[twinpage: {markdown: mkdocs}]"))
    monkeypatch.chdir(docs.root)
    site = build(docs.root, markdown_extensions=["pymdownx.snippets"])
    assert "共享" in site["page"].article and leaks(site) == []
    assert "the snippet .env was left out" in " ".join(site.warnings)
