/* Replaces the plain 404 page with that of the reader's edition, once it has found the top of the site. */
(async () => {
  "use strict";
  const site = JSON.parse(document.getElementById("tp-site").textContent);
  const path = location.pathname;

  /* Return the paths that may be the top of the site: the known one, or else each folder above this page. */
  function listPossibleTops() {
    if (site.top && path.startsWith(site.top)) return [site.top];
    const slashes = [...path.matchAll(/\/+/g)];
    return slashes.map((slash) => path.slice(0, slash.index + 1)).reverse();
  }

  /* Return the edition's own 404 page with its links filled in, or null if the site is not at `top`. */
  async function fetchEditionPage(top) {
    const [firstFolder] = path.slice(top.length).split("/");
    const locale = site.locales.includes(firstFolder) ? firstFolder : site.locales[0];
    const response = await fetch(`${top}${site.folder}${locale}.txt`);
    const html = response.ok ? await response.text() : "";
    if (!html.includes(`${site.token}assets/`)) return null;
    const safeTop = top.replace(/[^\w/%.~-]/g, escape); // it comes from the address, and goes into HTML
    return html.replaceAll(site.token, () => safeTop);
  }

  document.body.hidden = true;
  try {
    for (const top of listPossibleTops()) {
      if (top.startsWith("//")) break; // in a link, that would name another host
      const html = await fetchEditionPage(top);
      if (!html) continue;
      document.open();
      document.write(html);
      document.close();
      return;
    }
  } catch {
    // the plain page will do
  }
  document.body.hidden = false;
})();
