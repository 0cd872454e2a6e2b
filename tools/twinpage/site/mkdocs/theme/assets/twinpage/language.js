/* The language switch: it keeps the reader's place, and remembers the choice. Runs in the head. */
(() => {
  "use strict";
  const page = JSON.parse(document.getElementById("tp-page").textContent);
  const siteUrl = new URL(page.top, location.href);
  const LANGUAGE_KEY = `${siteUrl.pathname}.twinpage.language`;
  const FOCUS_KEY = `${LANGUAGE_KEY}.focus`;
  const UPPER_PART = 0.4; // of the window's height

  /* Return what `use` returns, or null if storage is turned off. */
  function tryStorage(use) {
    try {
      return use();
    } catch {
      return null;
    }
  }

  /* Send a reader who arrives at the home page to the language that they chose before. A link to any other
     page means that page. */
  function redirectToChosenLanguage() {
    const [arrival] = performance.getEntriesByType("navigation");
    const comesFromOutside = arrival?.type === "navigate" && !document.referrer.startsWith(siteUrl.href);
    if (!page.entrance || !comesFromOutside) return;
    const locale = tryStorage(() => localStorage.getItem(LANGUAGE_KEY));
    const language = page.languages[locale];
    if (language && locale !== page.locale) location.replace(language.url + location.search + location.hash);
  }

  /* Return the heading of the section that is being read: the first that starts in the upper part of the
     window, or else the one that runs into it from above. At the top of the page there is none. */
  function findCurrentHeading(headings) {
    const headerHeight = document.querySelector(".md-header").offsetHeight;
    const topOf = (heading) => heading.getBoundingClientRect().top;
    const inView = headings.filter(
      (heading) => topOf(heading) > headerHeight - heading.offsetHeight && topOf(heading) < innerHeight,
    );
    // The last sections of a page cannot scroll to the top, so one that was asked for and is in view wins.
    const requested = inView.find((heading) => heading.matches(":target"));
    if (requested || scrollY <= 0) return requested;
    const upper = inView.find((heading) => topOf(heading) < innerHeight * UPPER_PART);
    return upper ?? headings.findLast((heading) => topOf(heading) < headerHeight);
  }

  /* Return the id, in another language, of the section that is being read, or "". */
  function findTwinSection(language) {
    const twinIds = new Map(language.sections);
    const findTwinId = (heading) => (language.sections ? twinIds.get(heading.id) : heading.id);
    const headings = [...document.querySelectorAll("article :is(h1, h2, h3, h4, h5, h6)[id]")];
    const visibleWithTwin = headings.filter((heading) => heading.offsetParent && findTwinId(heading));
    const current = findCurrentHeading(visibleWithTwin);
    return current ? findTwinId(current) : "";
  }

  /* Have a link of the switch lead to the same section, in the same view. */
  function updateLink(link) {
    const url = new URL(link.href);
    url.hash = findTwinSection(page.languages[link.hreflang]);
    url.search = "";
    if (new URLSearchParams(location.search).has("compare")) {
      url.search = Object.keys(page.languages).length > 2 ? `compare=${page.locale}` : "compare";
    }
    link.href = url;
  }

  /* After a switch by keyboard, put the focus back on the switch. From the section that the address names,
     the way there would lead through the whole article. */
  function restoreFocus() {
    const expectedPath = tryStorage(() => sessionStorage.getItem(FOCUS_KEY));
    tryStorage(() => sessionStorage.removeItem(FOCUS_KEY));
    if (expectedPath !== location.pathname) return;
    const focusSwitch = () => {
      if (document.activeElement !== document.body) return;
      document.querySelector(".tp-languages summary, .tp-switch").focus({ preventScroll: true });
    };
    // The browser's jump to the section takes the focus away, and may come between these two.
    for (const type of ["DOMContentLoaded", "load"]) addEventListener(type, focusSwitch);
  }

  function handleSwitchClick(event) {
    const link = event.target.closest?.(".tp-switch");
    if (!link) return;
    updateLink(link);
    if (event.type !== "click") return; // it may open in another tab
    tryStorage(() => localStorage.setItem(LANGUAGE_KEY, link.hreflang));
    const isByKeyboard = !event.detail;
    if (isByKeyboard) tryStorage(() => sessionStorage.setItem(FOCUS_KEY, link.pathname));
  }

  restoreFocus();
  redirectToChosenLanguage();
  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, handleSwitchClick, { capture: true });
  }

  /* The menu of languages closes on Escape, and when the reader turns to anything else. */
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
