(async () => {
  "use strict";
  const site = JSON.parse(document.getElementById("tp-site").textContent);
  const path = location.pathname;
  const folders = [...path.matchAll(/\/+/g)].map((slash) => path.slice(0, slash.index + 1)).reverse();
  document.body.hidden = true;
  try {
    for (const top of site.top && path.startsWith(site.top) ? [site.top] : folders) {
      if (top.startsWith("//")) break; // in a link, that would name another host
      const [first] = path.slice(top.length).split("/");
      const locale = site.locales.includes(first) ? first : site.locales[0];
      const response = await fetch(`${top}${site.folder}${locale}.txt`);
      const page = response.ok ? await response.text() : "";
      if (!page.includes(`${site.token}assets/`)) continue;
      document.open();
      document.write(page.replaceAll(site.token, () => top.replace(/[^\w/%.~-]/g, escape)));
      document.close();
      return;
    }
  } catch {
    // the plain page will do
  }
  document.body.hidden = false;
})();
