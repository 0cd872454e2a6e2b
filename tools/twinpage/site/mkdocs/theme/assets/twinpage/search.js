/* What mends Material's search box and its hits. */
(() => {
  "use strict";

  /* On a phone Material pins the page while the search is open, and then puts it back where it was,
     which undoes the jump to a hit on the same page. */
  function jumpOnceUnpinned(hash) {
    if (!document.body.hasAttribute("data-md-scrolllock")) return;
    new MutationObserver((_, observer) => {
      observer.disconnect();
      document.getElementById(decodeURIComponent(hash.slice(1)))?.scrollIntoView();
    }).observe(document.body, { attributeFilter: ["data-md-scrolllock"] });
  }

  /* A hit opens in the view that the reader is in. */
  function keepView(hit) {
    const partner = new URLSearchParams(location.search).get("compare");
    const rest = hit.search.slice(1).split("&").filter((part) => part && !/^compare\b/.test(part));
    if (partner !== null) rest.unshift(partner ? `compare=${encodeURIComponent(partner)}` : "compare");
    hit.search = rest.join("&");
  }

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, ({ target }) => {
      const hit = target.closest?.(".md-search-result__link");
      if (!hit) return;
      keepView(hit);
      if (type === "click" && hit.hash && hit.pathname === location.pathname) jumpOnceUnpinned(hit.hash);
    }, true);
  }

  /* Material searches when a key comes up. Words picked from an input method's list press none. */
  addEventListener("input", ({ target }) => {
    if (target.matches(".md-search__input")) target.dispatchEvent(new KeyboardEvent("keyup"));
  });
})();
