"""What the build says at its end. Each thing is said once, however many editions show the page."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from mkdocs.config.defaults import MkDocsConfig

from twinpage.messages.wording import count, listing
from twinpage.site import mermaid
from twinpage.site.html.article import Article
from twinpage.site.model.site import Site


def about(
    site: Site, articles: Sequence[Article], has_mermaid: bool, config: MkDocsConfig
) -> Iterator[tuple[int, str]]:
    """Each message, after its level. A placeholder is no warning, so that `--strict` passes."""
    yield from ((logging.WARNING, message) for message in site.unreadable())
    files = {article.links.path: article for article in articles}
    ids = {path: article.ids for path, article in files.items()}
    for setting, message in dict.fromkeys(each for one in articles for each in one.links.problems(ids)):
        yield config.validation.links[setting], message
    syntax = {path: len(article.placeholders.syntax) for path, article in files.items()}
    if any(syntax.values()):
        yield logging.INFO, f"template syntax is shown as a placeholder: {_tally(syntax, 'piece')}"
    absent = {path: len(article.placeholders.files) for path, article in files.items()}
    if any(absent.values()):
        yield logging.INFO, f"included files were not found in the repository: {_tally(absent, 'include')}"
    diagrams = {path: article.diagrams for path, article in files.items()}
    if any(diagrams.values()) and not has_mermaid:
        cure = f"To draw them, run: {mermaid.INSTALL}"
        yield (
            logging.INFO,
            f"Mermaid is absent, so diagrams show as source: {_tally(diagrams, 'diagram')}. {cure}",
        )
    if site.project.config.rules.get("meaning", "off") != "off":
        yield (
            logging.INFO,
            "the `meaning` rule did not run: the site build never runs it; `twinpage check` does",
        )


def _tally(numbers: Mapping[str, int], noun: str) -> str:
    """The files that have the most come first."""
    paths = sorted((path for path in numbers if numbers[path]), key=lambda path: (-numbers[path], path))
    return f"{count(sum(numbers.values()), noun)} in {listing(paths, 3)}"
