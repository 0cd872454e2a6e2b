"""Finds a link into the other language, where the same page exists in this one.

## Why it is bad

A reader follows it and lands on a page that they cannot read, although its twin is there.

A link to the page's own twin is left alone, and so is one whose text names the other language, or one
beside a link to the same page in this language.

## Example

In `docs/en/index.md`, when `docs/en/install.md` exists:

```markdown
See the [install guide](../zh-CN/install.md).
```
"""

import posixpath
import re
from collections.abc import Iterator

from twinpage.check.addresses import destination, page_at
from twinpage.check.case import Case
from twinpage.check.passages import Passage, sides
from twinpage.findings import Finding, Severity
from twinpage.language import Language, language_of
from twinpage.markdown.blocks import Link

SEVERITY: Severity = "error"


def check(case: Case) -> Iterator[Finding]:
    urls = {link.url for block in case.target.blocks for link in block.links if not link.image}
    leads_to = {url: _page(case, url) for url in urls}
    if not any(page and _twin_to_prefer(case, page) for page in leads_to.values()):
        return
    for group in case.groups:
        source, target = sides(case, group)
        pages = {link: leads_to[link.url] for link in target.links if not link.image}
        linked = set(pages.values())
        for link, page in pages.items():
            twin = page and _twin_to_prefer(case, page)
            if not twin or twin in linked or _names(target, link, source.language):
                continue
            yield case.finding(
                "link-language",
                "error",
                f"the {target.language.name} links to the {source.language.name} page {page}, "
                f"although {twin} exists",
                target.at_link(link),
                source.find() if group.source else None,
                (*group.source, *group.target),
                link.url,
                f"link to {posixpath.relpath(twin, posixpath.dirname(target.path) or '.')}, "
                f"or say in the link's text that it leads to {source.language.name}",
            )


def _page(case: Case, url: str) -> str | None:
    if url.startswith("#"):
        return None
    if not url.startswith("/") or url.startswith("//"):
        return destination(case.pages, case.pair.target, url)
    # The root of the site is the folder that holds the language folders. Under any other layout the
    # generator adds the language to such links itself.
    path = re.split("[#?]", url)[0].strip("/")
    for own in (case.pair.target, case.pair.source):
        folders = own.split("/")[:-1]
        for depth, folder in enumerate(folders):
            if language_of(folder) and _is_site_root(case, folders[:depth]):
                return page_at(case.pages, "/".join(filter(None, (*folders[:depth], path))))
    return None


def _is_site_root(case: Case, folders: list[str]) -> bool:
    """Whether the two pages have the same path below these folders, apart from a language folder."""
    below = []
    for path in (case.pair.source, case.pair.target):
        parts = path.split("/")[len(folders) :]
        below.append(parts[1:] if parts and language_of(parts[0]) else parts)
    return below[0] == below[1]


def _twin_to_prefer(case: Case, page: str) -> str | None:
    pair = case.pages.pair_of(page)
    if pair is None or page == case.pair.source:
        return None
    language = pair.source_language if page == pair.source else pair.target_language
    twin = case.pages.twin(page)
    return twin if language is case.pair.source_language and twin and case.pages.exists(twin) else None


def _names(passage: Passage, link: Link, language: Language) -> bool:
    """Whether the link's text, or a remark right after it, tells readers which language awaits them."""
    markdown = passage.markdown
    start = markdown.find(link.url)
    if start < 0:
        words = passage.text
    else:
        remark = re.match(r"\)? ?[(（][^)）]{1,30}", markdown[start + len(link.url) :][:40])
        words = markdown[max(0, markdown.rfind("[", 0, start)) : start] + (remark[0] if remark else "")
    words = words.lower()
    return any(label in words for label in language.labels) or bool(language_of(words.strip("[]()`* ")))
