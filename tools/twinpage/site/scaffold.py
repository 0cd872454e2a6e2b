"""The files that give a repository a site: `mkdocs.yml`, and a home page in each language."""

import json
import os
import posixpath
from collections import Counter
from collections.abc import Iterator

from twinpage.language import CHINESE, ENGLISH
from twinpage.project.changes import Change
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import Pair
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.project import Project
from twinpage.site.paths import HOME, NESTED_HOME, find_entries, key_of, shared_path
from twinpage.site.repository import find_repository

_WELCOME = {
    CHINESE: "欢迎阅读本项目的文档。请从导航中选择页面，或者直接搜索。",
    ENGLISH: "Welcome to this project's documentation. Choose a page from the navigation, or use the search.",
}


def site_files(project: Project) -> list[Change]:
    """New files only. A project that has a MkDocs configuration gets none."""
    if any(os.path.lexists(project.root / name) for name in ("mkdocs.yml", "mkdocs.yaml")):
        return []
    repository = find_repository(project, None)
    name = (repository.name.rpartition("/")[2] if repository else project.root.name) or "Documentation"
    pairs = [pair for pair in project.pairs if pair.kind != "readme"] or project.pairs
    docs = _docs_folder(pairs)
    texts = {"mkdocs.yml": _configuration(name, docs, _outside(project, pairs, docs))}
    if not _has_home(project, docs):
        texts |= _home_pages(_home_pair(project, docs), name)
    return [
        Change(path, None, text.encode())
        for path, text in texts.items()
        if not os.path.lexists(project.root / path)
    ]


def _docs_folder(pairs: list[Pair]) -> str:
    """The folder that holds every pair, or else the one that holds most. MkDocs does not take the root."""
    tops = Counter(pair.source.partition("/")[0] for pair in pairs if "/" in pair.source)
    top = "docs" if "docs" in tops or not tops else tops.most_common(1)[0][0]
    inside = [
        path for pair in pairs if pair.source.startswith(f"{top}/") for path in (pair.source, pair.target)
    ]
    common = posixpath.commonpath([posixpath.dirname(path) for path in inside]) if inside else top
    # `docs/guide/en` is one section of `docs`, with more to come. `docs/docs/en` is a whole site.
    return common if posixpath.basename(common) in ("docs", "doc", "source", "src", "content") else top


def _outside(project: Project, pairs: list[Pair], docs: str) -> list[str]:
    """The source patterns of the pairs that the docs folder does not reach."""
    strays = {pair.source for pair in pairs if not pair.source.startswith(f"{docs}/")}
    return [layout.source for layout in project.layouts if any(Pattern(layout.source).find(strays))]


def _configuration(name: str, docs: str, include: list[str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = [
        f"site_name: {quoted(name)}",
        "# The public address. Canonical links, absolute hreflang and the sitemap need it.",
        "site_url: !ENV [SITE_URL, null]",
        *([f"docs_dir: {quoted(docs)}"] if docs != "docs" else []),
        *(["site_dir: _site"] if docs.partition("/")[0] == "site" else []),
        "theme: material",
        "plugins:",
        "  - twinpage:" if include else "  - twinpage",
        *(["      include:"] if include else []),
        *(f"        - {quoted(pattern)}" for pattern in include),
        "validation:",
        "  anchors: warn",
    ]
    return "\n".join(lines) + "\n"


def _has_home(project: Project, docs: str) -> bool:
    pages = [path for path in project.tree.paths if path.startswith(f"{docs}/") and is_markdown(path)]
    return HOME in find_entries(pages, project.pairs, docs, lambda _: ENGLISH)


def _home_pair(project: Project, docs: str) -> Pair:
    """Paths that the project's own patterns take for a pair, where there are such."""
    for source in _candidates(project, docs):
        for pair in find_pairs(project.layouts, {source}):
            if source.startswith(f"{docs}/") and key_of(shared_path(pair), docs) in (HOME, NESTED_HOME):
                return pair
    return Pair(f"{docs}/index.zh-CN.md", f"{docs}/index.en.md")


def _candidates(project: Project, docs: str) -> Iterator[str]:
    for layout in project.layouts:
        pattern = Pattern(layout.source)
        for below in ("", f"{docs}/") if pattern.wildcards else ():
            folders = (below if wildcard == "**/" else "home" for wildcard in pattern.wildcards[:-1])
            yield pattern.fill((*folders, "index", ".md"))


def _home_pages(pair: Pair, name: str) -> dict[str, str]:
    source, target = pair.languages
    title = "".join(f"\\{char}" if char in "\\`*[]<>&" else char for char in name)
    banner = ""
    if pair.mode == "generated":
        path = posixpath.relpath(pair.source, posixpath.dirname(pair.target))
        link = f"[`{path}`]({path})"
        banner = f"> {target.banner.format(language=target.names[source.code], link=link)}\n\n"
    return {
        pair.source: f"# {title}\n\n{_WELCOME[source]}\n",
        pair.target: f"# {title}\n\n{banner}{_WELCOME[target]}\n",
    }
