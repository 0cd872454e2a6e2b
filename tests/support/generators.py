"""Build a site with a real generator, and follow the links in what it wrote."""

import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

TOOLS = Path(__file__).parents[2] / ".tools" / "generators"


def installed(name):
    path = TOOLS / name
    return path.resolve() if path.exists() else pytest.skip(f"{name} is not installed; .ci/run installs it")


def run(*words, cwd, input=""):
    done = subprocess.run(words, cwd=cwd, input=input, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(generator, root, out):
    """Build the site into `out`. No generator is to stop at a dead link, since `BuiltSite` looks for them."""
    if generator == "mkdocs":
        run(sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", out, cwd=root)
    elif generator == "hugo":
        run(installed("conda/bin/hugo"), "--noBuildLock", "--destination", out, cwd=root)
    elif generator == "mdbook":
        run(installed("conda/bin/mdbook"), "build", "--dest-dir", out, cwd=root)
    else:
        (root / "node_modules").symlink_to(installed("node_modules"))
        config = root / "docs/.vitepress/config.mjs"
        config.write_text(config.read_text().replace("default {", "default { ignoreDeadLinks: true,"))
        run("node", "node_modules/vitepress/bin/vitepress.js", "build", "docs", "--outDir", out, cwd=root)
    return BuiltSite(out)


class Page(HTMLParser):
    """The ids of a page, and the links and images of its article."""

    def __init__(self, html):
        super().__init__()
        self.ids = set()
        self.headings = []  # The id of each heading.
        self.links = []  # The text and the address of each link or image.
        self.texts = {}  # The text of each heading, by its id.
        self._in_article = False
        self._link = None
        self._heading = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "main":
            self._in_article = True
        self.ids.update(filter(None, (attrs.get("id"), attrs.get("name"))))
        if self._in_article and tag in ("h1", "h2", "h3"):
            self._heading = attrs.get("id", "")
            self.headings.append(self._heading)
        elif self._in_article and tag == "img":
            self.links.append((attrs.get("alt", ""), attrs["src"]))
        elif self._in_article and tag == "a" and "href" in attrs and self._heading is None:
            self._link = attrs["href"]

    def handle_endtag(self, tag):
        if tag == "main":
            self._in_article = False
        if tag in ("h1", "h2", "h3"):
            self._heading = None

    def handle_data(self, data):
        if self._heading is not None:
            self.texts.setdefault(self._heading, data.strip())
        elif self._link is not None:
            self.links.append((data, self._link))
            self._link = None


class BuiltSite:
    """The files that a generator wrote, as a browser would reach them."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def file_at(self, address):
        """The file that a static host answers with."""
        path = self.folder / unquote(address).lstrip("/")
        names = [path / "index.html"] if address.endswith("/") else [path, path / "index.html"]
        return next((name for name in names if name.is_file()), None)

    def page(self, address):
        return Page(self.file_at(address).read_text(encoding="utf-8"))

    def follow(self, address):
        """For the text of each link of a page, the file and heading that it reaches. None if dead."""
        return {text: self._reached(urljoin(address, url)) for text, url in self.page(address).links}

    def _reached(self, url):
        parts = urlsplit(url)
        if parts.scheme == "data":  # a small image is put into the page
            return "inline", ""
        file = self.file_at(parts.path)
        fragment = unquote(parts.fragment)
        if file is None or (fragment and fragment not in self.page(parts.path).ids):
            return None
        heading = self.page(parts.path).texts.get(fragment, "") if fragment else ""
        return file.relative_to(self.folder).as_posix(), heading
