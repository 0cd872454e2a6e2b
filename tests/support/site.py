"""Build a site with MkDocs, read its pages, serve it, and open it in Chromium."""

import contextlib
import logging
import re
import threading
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PHONE, DESKTOP = 375, 1280
MKDOCS = "site_name: Sample\ntheme: material\nplugins: [twinpage]\nvalidation: {anchors: warn}\n"
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # These only cost time here: new frames and spare processes for each page, and the browser's own menus.
    "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess,PaintHolding,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,Translate,OptimizationHints,MediaRouter",
]
_PROMPTS = """prompts => {
  const prompt = JSON.parse(__config.textContent).translations["search.result.placeholder"];
  return (document.querySelector(".md-search-result__meta").textContent === prompt) === prompts;
}"""
# The theme shows more results each time that the list scrolls near its end.
_SCROLL_FOR_MORE = """total => {
  const list = document.querySelector(".md-search__scrollwrap");
  list.scrollTop = list.scrollTop ? 0 : list.scrollHeight;
  return list.querySelectorAll(".md-search-result__item").length >= total;
}"""


def npm_file(path):
    """A file of a package that `.ci/run` installs."""
    file = Path(__file__).parents[2] / ".tools/site/node_modules" / path
    return (
        file if file.exists() else pytest.skip("run `npm install --prefix .tools/site mermaid@11 axe-core@4`")
    )


def render(text, *marks, path="a.md", tree=None, **extensions):
    """One page's HTML, without MkDocs. What would go to Python-Markdown comes back in brackets."""
    from twinpage.language import ENGLISH
    from twinpage.site.content.includes import IncludedFiles
    from twinpage.site.html.mkdocs_syntax import Extensions
    from twinpage.site.html.writer import write_page
    from twinpage.site.model.words import load_words

    settings = Extensions(lambda text: f"[{text.strip()}]", **extensions)
    files = IncludedFiles(tree, {})
    return write_page(path, text, marks, files=files, extensions=settings, words=load_words(ENGLISH)).html


def shown(html):
    """Return the text that a reader sees of this HTML."""
    return " ".join(unescape(re.sub("<[^<>]*>", "", html)).split())


def raw_syntax(html):
    """What a page's prose still shows of boxes and formulas."""
    prose = shown(re.sub(r"(?s)<(pre|code|script|style)\b.*?</\1>|<!--.*?-->", "", html))
    return re.findall(r".{0,20}(?::::|\$\$|\{note\}|(?<!\S)/// \w).{0,20}", prose)


def device(width):
    """The settings of a browser context. A phone widens its window to fit the page, and takes taps."""
    is_phone = width == PHONE
    return {"viewport": {"width": width, "height": 800}, "is_mobile": is_phone, "has_touch": is_phone}


def fits(page):
    """Say whether the page fits its window without scrolling sideways."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


class Page(HTMLParser):
    """A built page: its HTML, its article's, and the text and address of each link in the article."""

    def __init__(self, html):
        super().__init__()
        self.html = html
        self.article = html.partition("<article")[2].partition("</article>")[0]
        self.links = {}
        self._open = None
        self.feed("<article" + self.article)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "a":
            self._open = attrs
        elif tag == "img":
            self.links[attrs.get("alt")] = attrs.get("src")

    def handle_data(self, data):
        if self._open is not None and data.strip():
            self.links[data.strip()] = self._open.get("href")
            self._open = None


@dataclass
class Built:
    """A built site and the build's warnings. Index it by a page's address."""

    folder: Path
    warnings: list[str]

    def __getitem__(self, url):
        return Page((self.folder / url / "index.html").read_text("utf-8"))

    @property
    def urls(self):
        return {path.parent.relative_to(self.folder).as_posix() for path in self.folder.rglob("index.html")}


def build(root, site_dir=None, **settings):
    """`mkdocs build` in this process, by default into a folder beside `root`."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    warnings = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: warnings.append(record.getMessage())
    folder = Path(site_dir or root.with_name(f"{root.name}-site"))
    logging.getLogger("mkdocs").addHandler(handler)
    try:
        build(load_config(str(root / "mkdocs.yml"), site_dir=str(folder), **settings))
    finally:
        logging.getLogger("mkdocs").removeHandler(handler)
    return Built(folder, warnings)


@contextlib.contextmanager
def served(folder, path="/project/"):
    """Serve `folder` under a sub-path on loopback, with its 404 page, as a static host does."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=folder)

        def translate_path(self, url):
            return super().translate_path(url.removeprefix(path[:-1]) if url.startswith(path) else "/nowhere")

        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((folder / "404.html").read_bytes())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{path}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def launched(program):
    """Give a browser that runs this Chromium."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


@dataclass
class Reader:
    """One visitor. Any request that leaves the site is blocked, and counts as trouble like a failed one."""

    context: object
    top: str
    trouble: list[str] = field(default_factory=list)

    def __post_init__(self):
        self.context.route(re.compile(f"^(?!{re.escape(self.top)})"), self._block)
        self.context.on("response", self._note_failure)
        self.context.set_default_timeout(15_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.trouble.append(str(error)))

    def _note_failure(self, reply):
        if reply.status >= 400:
            self.trouble.append(reply.url)

    def _block(self, route):
        self.trouble.append(route.request.url)
        route.abort()

    def open(self, url=""):
        self.page.goto(self.top + url)
        return self.page

    def search(self, query):
        """The pages in the results, from the top of the site, best first."""
        page = self.page
        if not page.locator("#__search").is_checked() and page.viewport_size["width"] < 960:
            page.locator(".md-header__button[for=__search]").click()
        box = page.locator(".md-search__input")
        count = page.locator(".md-search-result__meta")
        box.fill("")
        page.wait_for_function(_PROMPTS, arg=True)
        box.fill(query)
        page.wait_for_function(_PROMPTS, arg=False)
        total = int("".join(filter(str.isdigit, count.text_content())) or 0)
        links = page.locator(".md-search-result__item > a:first-child")
        page.wait_for_function(_SCROLL_FOR_MORE, arg=total)
        urls = links.evaluate_all("links => links.map(link => link.origin + link.pathname)")
        return [url.removeprefix(self.top) for url in urls]
