"""What the build says at its end. Each thing is said once, however many editions show the page."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from mkdocs.config.defaults import MkDocsConfig

from twinpage.messages.wording import count, listing
from twinpage.site import mermaid
from twinpage.site.html.article import Article
from twinpage.site.model.links import LinkProblem
from twinpage.site.model.site import Site


def list_remarks(
    site: Site, articles: Sequence[Article], config: MkDocsConfig, *, has_mermaid: bool
) -> Iterator[tuple[int, str]]:
    """Yield the logging level and the text of each message about the finished site."""
    for message in site.describe_unreadable_files():
        yield logging.WARNING, message
    by_path = {article.links.path: article for article in articles}
    ids = {path: article.ids for path, article in by_path.items()}
    link_problems: list[LinkProblem] = []
    for article in articles:
        link_problems += article.links.find_problems(ids)
    for problem in dict.fromkeys(link_problems):
        yield config.validation.links[problem.setting], problem.message
    # These are no warnings, so that `--strict` passes.
    for message in _describe_what_is_not_shown(by_path, has_mermaid):
        yield logging.INFO, message
    if site.project.config.rules.get("meaning", "off") != "off":
        message = "the `meaning` rule did not run: the site build never runs it; `twinpage check` does"
        yield logging.INFO, message


def _describe_what_is_not_shown(articles: Mapping[str, Article], has_mermaid: bool) -> Iterator[str]:
    syntax = {path: len(article.placeholders.syntax) for path, article in articles.items()}
    if any(syntax.values()):
        yield f"template syntax is shown as a placeholder: {_sum_up(syntax, 'piece')}"
    includes = {path: len(article.placeholders.missing_files) for path, article in articles.items()}
    if any(includes.values()):
        yield f"included files were not found in the repository: {_sum_up(includes, 'include')}"
    diagrams = {path: article.diagrams for path, article in articles.items()}
    if any(diagrams.values()) and not has_mermaid:
        cure = f"To draw them, run: {mermaid.INSTALL_COMMAND}"
        yield f"Mermaid is absent, so diagrams show as source: {_sum_up(diagrams, 'diagram')}. {cure}"


def _sum_up(counts: Mapping[str, int], noun: str) -> str:
    """Give the total, and name the files that have the most: "5 pieces in a.md and b.md"."""
    paths = sorted((path for path in counts if counts[path]), key=lambda path: (-counts[path], path))
    return f"{count(sum(counts.values()), noun)} in {listing(paths, 3)}"
