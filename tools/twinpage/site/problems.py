"""What is wrong with the pages of a finished site. Each message names a real file."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Literal
from urllib.parse import unquote

from twinpage.site.article import Article
from twinpage.site.site import Site

Kind = Literal["not_found", "unrecognized_links", "anchors", "unreadable"]
"""The first three are also the `validation.links` settings that say how loud each is."""


def find_problems(site: Site, articles: Sequence[Article]) -> Iterator[tuple[Kind, str]]:
    ids = {article.links.path: article.ids for article in articles}
    for comparison in site.comparisons.values():
        if comparison.problem and {comparison.pair.source, comparison.pair.target} & site.by_path.keys():
            path, error = comparison.problem
            yield "unreadable", f"{path}:{error.line} {error.message}: {error.help}"
    for links in (article.links for article in articles):
        for url, path in links.missing:
            kind: Kind = "not_found" if posixpath.splitext(path)[1] else "unrecognized_links"
            yield kind, f"{links.path} links to '{unquote(url)}', but {path} does not exist"
        for fragment in links.fragments:
            name = fragment.name
            if name != "top" and all(file in ids and name not in ids[file] for file in fragment.files):
                where = f"{fragment.files[0]} has no anchor '#{name}'"
                yield "anchors", f"{links.path} links to '{unquote(fragment.url)}', but {where}"
