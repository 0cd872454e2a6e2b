/* The language switch: it keeps the reader's place, and remembers the choice. Also what mends
   Material's search. Runs in the head. */
(() => {
  "use strict";
  const page = JSON.parse(document.getElementById("tp-page").textContent);
  const top = new URL(page.top, location.href);
  const key = `${top.pathname}.twinpage.language`;

  function chosen() {
    try {
      return localStorage.getItem(key);
    } catch {
      return null; // storage may be turned off
    }
  }

  /* Only the site's front door redirects. A link to any other page means that page. */
  function chosenElsewhere() {
    const [arrival] = performance.getEntriesByType("navigation");
    if (!page.entrance || document.referrer.startsWith(top.href) || arrival?.type !== "navigate") return null;
    return chosen() !== page.locale && page.languages[chosen()];
  }

  function remember(locale) {
    try {
      localStorage.setItem(key, locale);
    } catch {
      // as above
    }
  }

  /* The id, in another language, of the section that is being read: the first that starts in the upper
     part of the window, or else the one that runs into it from above. */
  function twinSection({ sections }) {
    const twins = sections && new Map(sections);
    const twinOf = (id) => (twins ? twins.get(id) : id);
    const headings = [...document.querySelectorAll("article :is(h1, h2, h3, h4, h5, h6)[id]")].filter(
      (heading) => heading.offsetParent && twinOf(heading.id),
    );
    const y = (heading) => heading.getBoundingClientRect().top;
    const header = document.querySelector(".md-header").offsetHeight;
    const inView = headings.filter((heading) => y(heading) > header - heading.offsetHeight && y(heading) < innerHeight);
    // The last sections of a page cannot scroll to the top, so one that was asked for and is in view wins.
    const asked = inView.find((heading) => heading.matches(":target"));
    const upper = inView.find((heading) => y(heading) < innerHeight * 0.4);
    const read = asked || (scrollY > 0 && (upper || headings.findLast((heading) => y(heading) < header)));
    return read && twinOf(read.id);
  }

  function aim(link) {
    const url = new URL(link.href);
    url.hash = twinSection(page.languages[link.hreflang]) || "";
    url.search = "";
    if (new URLSearchParams(location.search).has("compare")) {
      url.search = Object.keys(page.languages).length > 2 ? `compare=${page.locale}` : "compare";
    }
    link.href = url;
  }

  const home = chosenElsewhere();
  if (home) location.replace(home.url + location.search + location.hash);

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, ({ target }) => {
      const link = target.closest?.(".tp-switch");
      if (!link) return;
      aim(link);
      if (type === "click") remember(link.hreflang);
    }, true);
  }

  /* The menu of languages closes as menus do. */
  for (const type of ["click", "focusin", "keydown"]) {
    addEventListener(type, ({ target, key }) => {
      const menu = document.querySelector(".tp-languages[open]");
      if (!menu || (menu.contains(target) && key !== "Escape")) return;
      menu.open = false;
      if (key === "Escape") menu.querySelector("summary").focus();
    });
  }

  /* As it starts, Material takes each alternate for the top of another site and asks it for a sitemap,
     which fails. The document hears this event before Material does, and the window after. */
  document.addEventListener("DOMContentLoaded", () => {
    const links = document.querySelectorAll("link[rel=alternate]");
    links.forEach((link) => link.removeAttribute("rel"));
    addEventListener("DOMContentLoaded", () => links.forEach((link) => (link.rel = "alternate")));
  });

  /* On a phone Material pins the page while the search is open, and then puts it back where it was,
     which undoes the jump to a hit on the same page. */
  addEventListener("click", ({ target }) => {
    const hit = target.closest?.(".md-search-result__link");
    if (!hit?.hash || hit.pathname !== location.pathname) return;
    const jump = () => document.getElementById(decodeURIComponent(hit.hash.slice(1)))?.scrollIntoView();
    if (!document.body.hasAttribute("data-md-scrolllock")) return;
    new MutationObserver((_, observer) => {
      observer.disconnect();
      jump();
    }).observe(document.body, { attributeFilter: ["data-md-scrolllock"] });
  }, true);

  /* Material searches when a key comes up. Words picked from an input method's list press none. */
  addEventListener("input", ({ target }) => {
    if (target.matches(".md-search__input")) target.dispatchEvent(new KeyboardEvent("keyup"));
  });
})();
