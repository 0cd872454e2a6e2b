/* The language switch: it keeps the reader's place, and remembers the choice. Runs in the head. */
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

  /* A switch by keyboard leaves a note for the next page, which puts the focus back on the switch.
     From the section that the address names, the way there would lead through the whole article. */
  function passFocus(link) {
    try {
      sessionStorage.setItem(`${key}.focus`, link.pathname);
    } catch {
      // as above
    }
  }

  function takeFocus() {
    try {
      const path = sessionStorage.getItem(`${key}.focus`);
      sessionStorage.removeItem(`${key}.focus`);
      if (path !== location.pathname) return;
    } catch {
      return;
    }
    const focus = () => {
      if (document.activeElement !== document.body) return;
      document.querySelector(".tp-languages summary, .tp-switch").focus({ preventScroll: true });
    };
    // The browser's jump to the section takes the focus away, and may come between these two.
    for (const type of ["DOMContentLoaded", "load"]) addEventListener(type, focus);
  }

  takeFocus();
  const home = chosenElsewhere();
  if (home) location.replace(home.url + location.search + location.hash);

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, ({ target, detail: presses }) => {
      const link = target.closest?.(".tp-switch");
      if (!link) return;
      aim(link);
      if (type === "click") remember(link.hreflang);
      if (type === "click" && !presses) passFocus(link);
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
})();
