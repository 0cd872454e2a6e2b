/* Mends three things in Material's search box and its hits. */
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

  /* Have a hit open side by side if, and only if, the reader is in that view. */
  function keepView(hit) {
    const partner = new URLSearchParams(location.search).get("compare");
    const parameters = hit.search.slice(1).split("&");
    const kept = parameters.filter((parameter) => parameter && !/^compare\b/.test(parameter));
    if (partner !== null) kept.unshift(partner ? `compare=${encodeURIComponent(partner)}` : "compare");
    hit.search = kept.join("&");
  }

  function handleHitClick(event) {
    const hit = event.target.closest?.(".md-search-result__link");
    if (!hit) return;
    keepView(hit);
    const isOnThisPage = hit.hash && hit.pathname === location.pathname;
    if (event.type === "click" && isOnThisPage) jumpOnceUnpinned(hit.hash);
  }

  for (const type of ["click", "auxclick", "contextmenu"]) {
    addEventListener(type, handleHitClick, { capture: true });
  }

  /* Material searches when a key comes up. Words picked from an input method's list press none. */
  addEventListener("input", ({ target }) => {
    if (target.matches(".md-search__input")) target.dispatchEvent(new KeyboardEvent("keyup"));
  });
})();
