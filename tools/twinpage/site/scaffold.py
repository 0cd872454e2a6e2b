"""The files that give a repository a site: `mkdocs.yml`, and a home page in each language."""

import json
import os
import posixpath
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec

from twinpage.language import Language
from twinpage.links.relative import relative_path
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import Pair
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.project import Project
from twinpage.runtime.installation import install_command
from twinpage.site import mermaid
from twinpage.site.model.paths import HOME, NESTED_HOME, find_entries, key_of, shared_path, site_languages
from twinpage.site.model.repository import find_repository
from twinpage.site.model.words import words_for
from twinpage.store.changes import FileChange


def site_files(project: Project) -> list[FileChange]:
    """New files only. A project that has a MkDocs configuration gets none."""
    if _has_configuration(project):
        return []
    repository = find_repository(project, None)
    name = (repository.name.rpartition("/")[2] if repository else project.root.name) or "Documentation"
    pairs = [pair for pair in project.pairs if pair.kind != "readme"] or project.pairs
    docs = _docs_folder(pairs)
    texts = {"mkdocs.yml": _configuration(name, docs, _outside(project, pairs, docs))}
    languages = site_languages(project.layouts, project.pairs)
    if not _has_home(project, docs, languages):
        for pair in _home_pairs(project, docs, languages):
            # Sphinx would find two files for its own home page. The site lists its pages instead.
            if f"{posixpath.splitext(pair.source)[0]}.rst" not in project.tree.paths:
                texts = texts | _home_pages(pair, name)
    return [
        FileChange(path, None, text.encode())
        for path, text in texts.items()
        if not os.path.lexists(project.root / path)
    ]


def site_notes(project: Project) -> list[str]:
    """What is left for the user to do."""
    notes = []
    if _has_configuration(project):
        notes.append("Kept your MkDocs configuration: add `twinpage` to its plugins.")
    if not all(map(find_spec, ("material", "mkdocs_static_i18n", "jieba", "latex2mathml"))):
        notes.append(f"The site needs an extra: {install_command('site')}")
    paths = {path for pair in project.pairs for path in (pair.source, pair.target)}
    if not mermaid.installed([project.root]) and any(
        mermaid.FENCE.search(project.pages.data(path)) for path in paths
    ):
        notes.append(f"Some pages have Mermaid diagrams. To draw them, run: {mermaid.INSTALL}")
    return [
        *notes,
        "`mkdocs serve` shows the site. `mkdocs build` writes a folder that belongs in .gitignore.",
    ]


def _has_configuration(project: Project) -> bool:
    names = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
    return any(os.path.lexists(project.root / name) for name in names)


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


def _has_home(project: Project, docs: str, languages: tuple[Language, ...]) -> bool:
    pages = [path for path in project.tree.paths if path.startswith(f"{docs}/") and is_markdown(path)]
    return HOME in find_entries(pages, project.pairs, docs, languages, lambda _: languages[0])


def _home_pairs(project: Project, docs: str, languages: tuple[Language, ...]) -> list[Pair]:
    """Paths that the project's own patterns take for pairs, where there are such."""
    for source in _candidates(project, docs):
        pairs = find_pairs(project.layouts, {source}) if source.startswith(f"{docs}/") else []
        if pairs and key_of(shared_path(pairs[0]), docs, languages) in (HOME, NESTED_HOME):
            return pairs
    first, *others = (f"{docs}/index.{language.code}.md" for language in languages)
    return [
        Pair(first, path, source_language=languages[0], target_language=language)
        for path, language in zip(others, languages[1:], strict=True)
    ]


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
    if pair.mode.owns_target:
        path = relative_path(pair.source, pair.target)
        link = f"[`{path}`]({path})"
        banner = f"> {target.banner.format(language=target.name_of(source), link=link)}\n\n"
    pages = {pair.source: f"# {title}\n\n{words_for(source).welcome}\n"}
    if words_for(target).language is target:  # or else it waits for a translation, like any page
        pages[pair.target] = f"# {title}\n\n{banner}{words_for(target).welcome}\n"
    return pages
