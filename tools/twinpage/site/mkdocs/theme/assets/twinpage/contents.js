/* At the end of a page Material marks the last section in the contents list, even when the reader has
   asked for an earlier one that cannot scroll to the top. */
(() => {
  "use strict";
  const lists = document.querySelectorAll("[data-md-component=toc]");

  function isHeldByTheEnd({ hash }) {
    const section = document.getElementById(decodeURIComponent(hash.slice(1)));
    return section?.getBoundingClientRect().top > 0 && scrollY + innerHeight >= document.body.offsetHeight - 1;
  }

  function mark() {
    for (const list of lists) {
      const links = [...list.querySelectorAll(".md-nav__link")];
      const asked = links.find((link) => link.hash === location.hash && isHeldByTheEnd(link));
      const current = asked || links.findLast((link) => link.matches(".md-nav__link--passed"));
      links.forEach((link) => link.classList.toggle("md-nav__link--active", link === current));
    }
  }

  addEventListener("hashchange", mark);
  const observer = new MutationObserver(mark);
  lists.forEach((list) => observer.observe(list, { subtree: true, attributeFilter: ["class"] }));
})();
