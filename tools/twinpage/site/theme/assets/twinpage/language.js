/* The language switch: it keeps the reader's place, and remembers the choice. Runs in the head. */
(() => {
  "use strict";
  const page = JSON.parse(document.getElementById("tp-page").textContent);
  const top = new URL(page.top, location.href);
  const key = `${top.pathname}.twinpage.language`;

  /* Only the site's front door redirects. A link to any other page means that page. */
  function chosenElsewhere() {
    const [arrival] = performance.getEntriesByType("navigation");
    if (!page.entrance || document.referrer.startsWith(top.href) || arrival?.type !== "navigate") return false;
    try {
      return localStorage.getItem(key) === page.other;
    } catch {
      return false; // storage may be turned off
    }
  }

  function remember(locale) {
    try {
      localStorage.setItem(key, locale);
    } catch {
      // as above
    }
  }

  /* The id, in the other language, of the section that is being read. */
  function twinSection() {
    const twinOf = (id) => (page.sections ? new Map(page.sections).get(id) : id);
    const headings = [...document.querySelectorAll("article :is(h1, h2, h3, h4, h5, h6)[id]")].filter(
      (heading) => heading.offsetParent && twinOf(heading.id),
    );
    const y = (heading) => heading.getBoundingClientRect().top;
    // The last sections of a page cannot scroll to the top, so one that was asked for and is in view wins.
    const asked = headings.find((heading) => heading.matches(":target"));
    if (asked && y(asked) >= 0 && y(asked) < innerHeight) return twinOf(asked.id);
    const line = document.querySelector(".md-header").offsetHeight + 64;
    const passed = scrollY > 0 && headings.findLast((heading) => y(heading) <= line);
    return passed && twinOf(passed.id);
  }

  function aim(link) {
    const url = new URL(link.href);
    url.hash = twinSection() || "";
    url.search = new URLSearchParams(location.search).has("compare") ? "compare" : "";
    link.href = url;
  }

  if (chosenElsewhere()) location.replace(page.twin + location.search + location.hash);

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.(".tp-switch");
      if (!link) return;
      aim(link);
      if (type === "click") remember(page.other);
    }, true);
  }

  /* As it starts, Material takes each alternate for the top of another site and asks it for a sitemap,
     which fails. The document hears this event before Material does, and the window after. */
  document.addEventListener("DOMContentLoaded", () => {
    const links = document.querySelectorAll("link[rel=alternate]");
    links.forEach((link) => link.removeAttribute("rel"));
    addEventListener("DOMContentLoaded", () => links.forEach((link) => (link.rel = "alternate")));
  });

  /* Material searches when a key comes up. Words picked from an input method's list press none. */
  addEventListener("input", ({ target }) => {
    if (target.matches(".md-search__input")) target.dispatchEvent(new KeyboardEvent("keyup"));
  });
})();
