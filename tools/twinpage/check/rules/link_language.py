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
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.sync.align import Group


@Rule("error", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each link of the target to a page whose twin is in the target's language."""
    pages_by_url = _find_linked_pages(case)
    twins = {}
    for page in pages_by_url.values():
        if twin := _find_better_twin(case, page):
            twins[page] = twin
    if twins:
        for group in case.groups:
            yield from _check_group(case, group, pages_by_url, twins)


def _check_group(
    case: Case, group: Group, pages_by_url: dict[str, str], twins: dict[str, str]
) -> Iterator[Violation]:
    source, target = sides_of(case, group)
    distinct_links = dict.fromkeys(target.links)
    links = [link for link in distinct_links if not link.image and link.url in pages_by_url]
    linked_pages = {pages_by_url[link.url] for link in links}
    for link in links:
        page = pages_by_url[link.url]
        twin = twins.get(page)
        language = case.pages.language_of(page)
        if not (twin and language):
            continue
        if twin in linked_pages or names_language(group.target, link.url, language):
            continue  # the block offers both languages, or says where the link leads
        yield Violation(
            f"the {target.language.name} links to the {language.name} page {page}, although {twin} exists",
            at=target.at_link(link),
            related=source.find() if group.source else None,
            blocks=group.source + group.target,
            subject=link.url,
            help=f"link to {_suggest_link(case, link.url, page, twin)}, "
            f"or say in the link's text that it leads to {language.name}",
        )


def _find_linked_pages(case: Case) -> dict[str, str]:
    """Return the file that each address in the target leads to. Those that lead to none are left out."""
    is_html_by_url = {}
    for block in case.target.blocks:
        for link in block.links:
            if not link.image:
                is_html_by_url[link.url] = is_in_html(block, link.url)
    pages_by_url = {}
    for url, is_html in is_html_by_url.items():
        if page := _find_linked_page(case, url, is_html):
            pages_by_url[url] = page
    return pages_by_url


def _find_linked_page(case: Case, url: str, is_html: bool) -> str | None:
    if on_site := follow(case.pages, case.pair.target, url, is_html):
        return on_site.path
    if is_rooted(url) and not _differ_by_language_folder(case.pair):
        return None  # in such a layout, a generator adds the language to a link that starts with `/`
    in_repository = locate(case.pages, case.pair.target, url)
    return in_repository.path if in_repository else None


def _differ_by_language_folder(pair: Pair) -> bool:
    """Say whether the pair's two paths are the same but for folders such as `en` and `zh-CN`."""
    source = [part for part in pair.source.split("/") if not language_of(part, pair.languages)]
    target = [part for part in pair.target.split("/") if not language_of(part, pair.languages)]
    return source == target


def _find_better_twin(case: Case, page: str) -> str | None:
    """Return the version of `page` in the reader's language, unless that is `page` or the target itself."""
    twin = case.pages.twin(page, case.pair.target_language)
    if twin and twin not in (page, case.pair.target) and case.pages.exists(twin):
        return twin
    return None


def _suggest_link(case: Case, url: str, page: str, twin: str) -> str:
    """Return a link to the twin. A link by address stays one, since a path may not work on that site."""
    target = case.pair.target
    address = url.partition("#")[0]
    if not is_markdown(address):
        for suggestion in suggest_links(case.pages, target, address, page, twin):
            if follow(case.pages, target, suggestion) == (twin, ""):
                return suggestion
    return relative_path(twin, target)
