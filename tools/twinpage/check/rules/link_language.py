"""Finds a link into another language, where the same page exists in this one.

A link to the page's own twin is left alone, and so is one whose text names the other language.

## Why it is bad

A reader follows it and lands on a page that they cannot read, although its twin is there.

## Example

In `docs/en/index.md`, when `docs/en/install.md` exists:

```markdown
See the [install guide](../zh-CN/install.md).
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.language import language_of
from twinpage.links.addresses import names_language
from twinpage.links.relative import is_rooted, relative_path
from twinpage.links.resolver import locate
from twinpage.links.routes import follow, is_in_html, suggest_links
from twinpage.project.patterns import is_markdown


@Rule("error", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    blocks = case.target.blocks
    urls = {
        link.url: is_in_html(block, link.url) for block in blocks for link in block.links if not link.image
    }
    leads_to = {url: _page(case, url, is_html) for url, is_html in urls.items()}
    twins = {page: twin for page in leads_to.values() if page and (twin := _twin_to_prefer(case, page))}
    for group in case.groups if twins else ():
        source, target = sides_of(case, group)
        pages = {link: page for link in target.links if not link.image and (page := leads_to[link.url])}
        linked = set(pages.values())
        for link, page in pages.items():
            twin, language = twins.get(page), case.pages.language_of(page)
            if not (twin and language) or twin in linked or names_language(group.target, link.url, language):
                continue
            yield Violation(
                f"the {target.language.name} links to the {language.name} page {page}, "
                f"although {twin} exists",
                target.at_link(link),
                source.find() if group.source else None,
                (*group.source, *group.target),
                link.url,
                f"link to {_better_link(case, link.url, page, twin)}, "
                f"or say in the link's text that it leads to {language.name}",
            )


def _better_link(case: Case, url: str, page: str, twin: str) -> str:
    """A link by address stays one, since a path may not work on that site."""
    target, address = case.pair.target, url.partition("#")[0]
    for each in () if is_markdown(address) else suggest_links(case.pages, target, address, page, twin):
        if follow(case.pages, target, each) == (twin, ""):
            return each
    return relative_path(twin, target)


def _page(case: Case, url: str, is_html: bool) -> str | None:
    if reached := follow(case.pages, case.pair.target, url, is_html):
        return reached.path
    if is_rooted(url):
        # Unless the paths differ by a language folder alone, a generator adds the language to such a link.
        paths = case.pair.source, case.pair.target
        source, target = (
            [part for part in path.split("/") if not language_of(part, case.pair.languages)] for path in paths
        )
        if source != target:
            return None
    found = locate(case.pages, case.pair.target, url)
    return found.path if found else None


def _twin_to_prefer(case: Case, page: str) -> str | None:
    """The version of `page` in the reader's language, unless the link is to it or on it."""
    twin = case.pages.twin(page, case.pair.target_language)
    return twin if twin and twin not in (page, case.pair.target) and case.pages.exists(twin) else None
