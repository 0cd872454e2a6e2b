"""The files that give a repository a site: `mkdocs.yml`, and a home page in each language."""

import json
import os
import posixpath
import re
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
from twinpage.site.model.addresses import list_site_languages
from twinpage.site.model.keys import HOME, NESTED_HOME, find_shared_path, make_key
from twinpage.site.model.pages import group_into_pages
from twinpage.site.model.repository import find_repository
from twinpage.site.model.words import load_words
from twinpage.store.changes import FileChange

_CONFIGURATION_FILES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_PACKAGES_OF_THE_EXTRA = ("material", "mkdocs_static_i18n", "jieba", "latex2mathml")
_NAMES_OF_A_DOCS_FOLDER = ("docs", "doc", "source", "src", "content")


def plan_site_files(project: Project) -> list[FileChange]:
    """Return the new files that give a project a site. One that has a MkDocs configuration gets none."""
    if _has_configuration(project):
        return []
    site_name = _choose_site_name(project)
    pairs = [pair for pair in project.pairs if pair.kind != "readme"] or project.pairs
    docs_folder = _choose_docs_folder(pairs)
    include = _find_patterns_outside(project, pairs, docs_folder)
    texts = {"mkdocs.yml": _write_configuration(site_name, docs_folder, include)}
    languages = list_site_languages(project.layouts, project.pairs)
    if not _has_home_page(project, docs_folder, languages):
        for pair in _choose_home_pairs(project, docs_folder, languages):
            # Sphinx would find two files for its own home page. The site lists its pages instead.
            stem, _ = posixpath.splitext(pair.source)
            if f"{stem}.rst" not in project.tree.paths:
                texts |= _write_home_pages(pair, site_name)
    changes = []
    for path, text in texts.items():
        if not os.path.lexists(project.root / path):
            changes.append(FileChange(path, None, text.encode()))
    return changes


def list_site_notes(project: Project) -> list[str]:
    """Return what is left for the user to do."""
    notes = []
    if _has_configuration(project):
        notes.append("Kept your MkDocs configuration: add `twinpage` to its plugins.")
    if not all(map(find_spec, _PACKAGES_OF_THE_EXTRA)):
        notes.append(f"The site needs an extra: {install_command('site')}")
    if not mermaid.find_installed_script([project.root]) and _has_diagrams(project):
        notes.append(f"Some pages have Mermaid diagrams. To draw them, run: {mermaid.INSTALL_COMMAND}")
    notes.append("`mkdocs serve` shows the site. `mkdocs build` writes a folder that belongs in .gitignore.")
    return notes


def _has_configuration(project: Project) -> bool:
    return any(os.path.lexists(project.root / name) for name in _CONFIGURATION_FILES)


def _has_diagrams(project: Project) -> bool:
    paths = {pair.source for pair in project.pairs} | {pair.target for pair in project.pairs}
    return any(mermaid.FENCE.search(project.pages.data(path)) for path in paths)


def _choose_site_name(project: Project) -> str:
    repository = find_repository(project, None)
    name = posixpath.basename(repository.name) if repository else project.root.name
    return name or "Documentation"


def _choose_docs_folder(pairs: list[Pair]) -> str:
    """Return the folder that holds every pair, or else most of them. MkDocs does not take the root."""
    top_folders = Counter(pair.source.partition("/")[0] for pair in pairs if "/" in pair.source)
    if not top_folders:
        return "docs"
    top_folder = "docs" if "docs" in top_folders else max(top_folders, key=top_folders.__getitem__)
    folders = []
    for pair in pairs:
        if pair.source.startswith(f"{top_folder}/"):
            folders += [posixpath.dirname(pair.source), posixpath.dirname(pair.target)]
    common = posixpath.commonpath(folders)
    # `docs/guide/en` is one section of `docs`, with more to come. `docs/docs/en` is a whole site.
    return common if posixpath.basename(common) in _NAMES_OF_A_DOCS_FOLDER else top_folder


def _find_patterns_outside(project: Project, pairs: list[Pair], docs_folder: str) -> list[str]:
    """Return the source patterns of the pairs that the docs folder does not hold."""
    outside = {pair.source for pair in pairs if not pair.source.startswith(f"{docs_folder}/")}
    return [layout.source for layout in project.layouts if any(Pattern(layout.source).find(outside))]


def _write_configuration(site_name: str, docs_folder: str, include: list[str]) -> str:
    lines = [
        f"site_name: {_quote_for_yaml(site_name)}",
        "# The public address. Canonical links, absolute hreflang and the sitemap need it.",
        "site_url: !ENV [SITE_URL, null]",
    ]
    if docs_folder != "docs":
        lines.append(f"docs_dir: {_quote_for_yaml(docs_folder)}")
    if docs_folder.partition("/")[0] == "site":  # MkDocs would build into the docs
        lines.append("site_dir: _site")
    lines += ["theme: material", "plugins:"]
    if include:
        lines += ["  - twinpage:", "      include:"]
        lines += [f"        - {_quote_for_yaml(pattern)}" for pattern in include]
    else:
        lines.append("  - twinpage")
    lines += ["validation:", "  anchors: warn"]
    return "\n".join(lines) + "\n"


def _quote_for_yaml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _has_home_page(project: Project, docs_folder: str, languages: tuple[Language, ...]) -> bool:
    in_docs = [path for path in project.tree.paths if path.startswith(f"{docs_folder}/")]
    paths = filter(is_markdown, in_docs)
    pages = group_into_pages(
        paths, project.pairs, docs_folder, languages, detect_language=lambda _: languages[0]
    )
    return HOME in pages


def _choose_home_pairs(project: Project, docs_folder: str, languages: tuple[Language, ...]) -> list[Pair]:
    """Return the pairs of a new home page, at paths that the project's own patterns match if possible."""
    for source in _propose_home_paths(project, docs_folder):
        if not source.startswith(f"{docs_folder}/"):
            continue
        pairs = find_pairs(project.layouts, {source})
        if pairs and make_key(find_shared_path(pairs[0]), docs_folder, languages) in (HOME, NESTED_HOME):
            return pairs
    source_language, *target_languages = languages
    source = f"{docs_folder}/index.{source_language.code}.md"
    pairs = []
    for language in target_languages:
        target = f"{docs_folder}/index.{language.code}.md"
        pairs.append(Pair(source, target, source_language=source_language, target_language=language))
    return pairs


def _propose_home_paths(project: Project, docs_folder: str) -> Iterator[str]:
    """Fill in each source pattern, so that `docs/*/zh/**/*.md` gives `docs/home/zh/index.md`."""
    for layout in project.layouts:
        pattern = Pattern(layout.source)
        if not pattern.wildcards:
            continue
        for any_folders in ("", f"{docs_folder}/"):
            values = []
            for wildcard in pattern.wildcards[:-1]:
                values.append(any_folders if wildcard == "**/" else "home")
            yield pattern.fill((*values, "index", ".md"))


def _write_home_pages(pair: Pair, site_name: str) -> dict[str, str]:
    source_language, target_language = pair.languages
    title = re.sub(r"[\\`*\[\]<>&]", r"\\\g<0>", site_name)  # escapes what Markdown would take for syntax
    banner = ""
    if pair.mode.owns_target:
        path = relative_path(pair.source, pair.target)
        source_name = target_language.name_of(source_language)
        banner_text = target_language.banner.format(language=source_name, link=f"[`{path}`]({path})")
        banner = f"> {banner_text}\n\n"
    pages = {pair.source: f"# {title}\n\n{load_words(source_language).welcome}\n"}
    target_words = load_words(target_language)
    if target_words.language is target_language:  # or else it waits for a translation, like any page
        pages[pair.target] = f"# {title}\n\n{banner}{target_words.welcome}\n"
    return pages
