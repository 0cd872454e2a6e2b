/* Marks the right section in the contents list. At the end of a page Material marks the last one, even when
   the reader has asked for an earlier one that cannot scroll to the top. */
(() => {
  "use strict";
  const lists = document.querySelectorAll("[data-md-component=toc]");

  function cannotReachTop(link) {
    const section = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    const isAtEndOfPage = scrollY + innerHeight >= document.body.offsetHeight - 1;
    return isAtEndOfPage && section?.getBoundingClientRect().top > 0;
  }

  function markCurrentSection() {
    for (const list of lists) {
      const links = [...list.querySelectorAll(".md-nav__link")];
      const requested = links.find((link) => link.hash === location.hash && cannotReachTop(link));
      const current = requested ?? links.findLast((link) => link.matches(".md-nav__link--passed"));
      for (const link of links) link.classList.toggle("md-nav__link--active", link === current);
    }
  }

  addEventListener("hashchange", markCurrentSection);
  const observer = new MutationObserver(markCurrentSection);
  for (const list of lists) observer.observe(list, { subtree: true, attributeFilter: ["class"] });
})();
