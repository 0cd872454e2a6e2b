/* The side-by-side view. A page names each block by its line, in data-tp, and a translation lists which
   lines belong together. This fetches the other page and sets them in rows. It copies elements, and never
   builds HTML from text. */
(() => {
  "use strict";
  const button = document.querySelector(".tp-compare-button");
  if (!button) return;
  const dataOf = (root) => JSON.parse(root.getElementById("tp-page").textContent);
  const page = dataOf(document);
  const { words } = page;
  const article = document.querySelector("article.md-content__inner");
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const failure = element("p", "tp-compare-failure");
  let partner = page.partners[0];
  let view; // its element, the row of each of this page's blocks, and each heading with its copy
  let isComparing = false;

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  /* Half a page is too narrow for a table, so a row becomes its cells under their column's names. */
  function rowAsFields(row) {
    const names = row.closest("table").tHead?.rows[0];
    const fields = element("dl", "tp-fields");
    const contents = (cell) => [...cell.cloneNode(true).childNodes];
    if (row === names) return element("p", "tp-names", ...[...row.cells].map((cell) => element("b", "", ...contents(cell))));
    [...row.cells].forEach((cell, column) => {
      const name = [...(names?.cells[column]?.childNodes ?? [])].filter((node) => !node.matches?.(".tp-badge"));
      fields.append(element("dt", "", ...name.map((node) => node.textContent)), element("dd", "", ...contents(cell)));
    });
    return fields;
  }

  /* A block without the blocks inside it, in as much of its surroundings as it needs to look right. */
  function lifted(block) {
    if (block.matches("tr")) return rowAsFields(block);
    let copy = block.cloneNode(true);
    if (block.matches("label, summary, .admonition-title")) copy = element("p", "", element("b", "", ...copy.childNodes));
    copy.querySelectorAll("[data-tp], li > :has([data-tp]), script").forEach((inner) => inner.remove());
    if (block.nextElementSibling?.matches(".tp-badge") && block.matches(HEADINGS)) {
      copy = element("div", "", copy, block.nextElementSibling.cloneNode(true));
    }
    const item = block.closest("li");
    if (item) {
      const list = element(item.parentElement.localName, "", block === item ? copy : element("li", "", copy));
      const siblings = item.parentElement;
      if (item.id && block === item.firstElementChild) list.firstChild.id = item.id; // a footnote
      list.start = (siblings.start ?? 1) + [...siblings.children].indexOf(item);
      list.classList.toggle("tp-continued", block !== item && block !== item.firstElementChild);
      let depth = 0;
      for (let outer = item; (outer = outer.parentElement.closest("li")); ) depth += 1;
      list.style.setProperty("--tp-depth", depth);
      copy = list;
    }
    return block.closest("blockquote, .admonition, details") ? element("blockquote", "", copy) : copy;
  }

  /* Copies must not take the ids, tab groups and copy buttons of the blocks they came from. */
  function settle(cell, side) {
    cell.querySelectorAll(".headerlink, .md-code__nav, .md-clipboard, .tp-badge-added, .tp-drawn").forEach((node) => node.remove());
    for (const node of cell.querySelectorAll("*")) {
      for (const name of ["href", "src", "poster"]) {
        const value = node.getAttribute(name);
        if (value?.startsWith("#") || value === null || !side.url) continue;
        if (URL.canParse(value, side.url)) node.setAttribute(name, new URL(value, side.url));
      }
      for (const name of ["id", "for", "name"]) {
        if (node.hasAttribute(name)) node.setAttribute(name, `tp-${side.locale}-${node.getAttribute(name)}`);
      }
      node.removeAttribute("data-tp-stale");
      node.removeAttribute("data-theme");
    }
  }

  /* A link within a page, such as a footnote's, leads to the copy in its own column. */
  function relink(root) {
    const copies = new Map([...root.querySelectorAll("[id]")].map((node) => [node.id, node]));
    for (const link of root.querySelectorAll('.tp-cell a[href^="#"]')) {
      const { lang } = link.closest(".tp-cell");
      const name = link.getAttribute("href").slice(1);
      const copy = copies.get(`tp-${lang}-${name}`);
      if (copy && !(lang === page.locale && copy.matches(HEADINGS))) link.setAttribute("href", `#${copy.id}`);
    }
  }

  /* Groups that share an element on either side share a row. Each row is known by its first group. */
  function rowsOf(sides, groups) {
    const groupsOf = sides.map((_, column) => {
      const byLine = new Map();
      groups.forEach((group, number) => group[column].forEach((line) => byLine.set(line, [...(byLine.get(line) ?? []), number])));
      return (block) => block.dataset.tp.split(" ").flatMap((line) => byLine.get(Number(line)) ?? []);
    });
    const placed = sides.flatMap((side, column) =>
      side.blocks.map((block) => ({ block, column, numbers: groupsOf[column](block) })).filter(({ numbers }) => numbers.length),
    );
    const leader = new Map();
    const rowOf = (group) => (leader.has(group) ? rowOf(leader.get(group)) : group);
    for (const { numbers } of placed) {
      const [first, ...rest] = [...new Set(numbers.map(rowOf))].sort((a, b) => a - b);
      rest.forEach((group) => leader.set(group, first));
    }
    const rows = new Map();
    for (const { block, column, numbers } of placed) {
      const number = rowOf(numbers[0]);
      if (!rows.has(number)) rows.set(number, { columns: [[], []], flags: [] });
      rows.get(number).columns[column].push(block);
      rows.get(number).flags.push(...numbers.flatMap((each) => groups[each].slice(2)));
    }
    return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
  }

  /* The original may be set beside any of its translations. */
  function columnName(locale, role) {
    if (locale === page.locale || page.partners.length < 2) return element("div", "", `${role} · ${page.languages[locale].name}`);
    const options = page.partners.map((each) => new Option(page.languages[each].name, each, false, each === locale));
    const menu = element("select", "", ...options);
    menu.setAttribute("aria-label", words.choose);
    menu.addEventListener("change", () => show(true, menu.value).then(() => view.root.querySelector("select").focus()));
    return element("div", "", `${role} · `, menu);
  }

  function build(twin, locale, url) {
    const blocksOf = (root) => [...root.querySelectorAll("article [data-tp]")].filter((block) => !block.closest(".tp-compare"));
    const here = { locale: page.locale, blocks: blocksOf(document) };
    const there = { locale, blocks: blocksOf(twin), url };
    const sides = page.rows ? [there, here] : [here, there];
    const names = [words.original, words.translation].map((role, column) => columnName(sides[column].locale, role));
    const made = { root: element("div", "tp-compare", element("div", "tp-row tp-row-head", ...names)), rows: new Map(), headings: [] };
    for (const { columns, flags } of rowsOf(sides, page.rows ?? dataOf(twin).rows)) {
      const row = made.root.appendChild(element("div", "tp-row"));
      row.toggleAttribute("data-tp-stale", flags.includes("stale"));
      columns.forEach((blocks, column) => {
        const side = sides[column];
        const copies = blocks.map(lifted);
        const cell = row.appendChild(element("div", "tp-cell", ...copies));
        settle(cell, side);
        if (!blocks.length) return cell.append(element("p", "tp-nothing", flags.includes("local") ? words.local : words.nothing));
        if (column && flags.includes("unreviewed")) cell.append(Object.assign(element("p", "tp-unreviewed", words.unreviewed), { lang: page.locale }));
        Object.assign(cell, { lang: side.locale, dir: page.languages[side.locale].direction });
        if (side !== here) return;
        blocks.forEach((block, place) => {
          made.rows.set(block, row);
          if (block.matches(HEADINGS)) made.headings.push([block, copies[place].querySelector(HEADINGS) ?? copies[place]]);
        });
      });
    }
    relink(made.root);
    return made;
  }

  async function fetchTwin(locale) {
    const response = await fetch(page.languages[locale].url);
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    return [new DOMParser().parseFromString(await response.text(), "text/html"), locale, response.url];
  }

  /* The page's own headings change places with their copies, so that its contents list and links still work. */
  function setComparing(comparing) {
    if (comparing === isComparing) return;
    isComparing = comparing;
    for (const [heading, copy] of view.headings) {
      const spot = document.createComment("");
      heading.replaceWith(spot);
      copy.replaceWith(heading);
      spot.replaceWith(copy);
    }
    document.body.classList.toggle("tp-comparing", comparing);
    button.setAttribute("aria-pressed", comparing);
  }

  const shown = (block) => (isComparing && !block.matches(HEADINGS) ? view.rows.get(block) : block);
  const headerHeight = () => document.querySelector(".md-header").offsetHeight;

  /* The block that is at the top of the window, and where it starts. At the top of the page there is none. */
  function readingPlace() {
    const box = (block) => (shown(block)?.checkVisibility() ? shown(block).getBoundingClientRect() : null);
    const header = headerHeight();
    const blocks = isComparing ? [...view.rows.keys()] : [...article.querySelectorAll("[data-tp]")];
    const block = scrollY > 0 && blocks.find((each) => box(each)?.top >= header || (box(each)?.bottom > innerHeight / 2 && !each.matches("li")));
    return block ? { block, top: box(block).top } : null;
  }

  function bring(block, top) {
    let near = shown(block);
    while (near && !near.checkVisibility()) near = near.parentElement; // in a closed fold or tab
    if (near) scrollBy({ top: near.getBoundingClientRect().top - top, behavior: "instant" });
  }

  /* The browser restores a place before this view is built, so after a reload or Back it needs a note. */
  const noteName = () => `${location.href}.twinpage.place`;

  function notePlace() {
    const place = readingPlace();
    try {
      sessionStorage.setItem(noteName(), JSON.stringify({ lines: place?.block.dataset.tp, top: place?.top }));
    } catch {
      // storage may be turned off
    }
  }

  function notedPlace() {
    if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
    try {
      return JSON.parse(sessionStorage.getItem(noteName()));
    } catch {
      return null;
    }
  }

  async function openAsAsked(locale) {
    const noted = notedPlace();
    await show(true, locale);
    if (!noted || !isComparing) return document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
    if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
    const block = [...view.rows.keys()].find((each) => each.dataset.tp === noted.lines);
    if (block) bring(block, noted.top);
    else scrollTo(0, 0);
  }

  async function show(comparing, locale = partner) {
    failure.textContent = "";
    let twin;
    try {
      if (comparing && (!view || locale !== partner)) twin = await fetchTwin(locale);
    } catch {
      failure.textContent = words.failed;
      return;
    }
    const place = readingPlace();
    if (twin) {
      setComparing(false);
      view?.root.remove();
      [view, partner] = [build(...twin), locale];
      article.append(view.root);
      dispatchEvent(new Event("tp-content"));
    }
    setComparing(comparing);
    if (place) bring(place.block, Math.max(place.top, headerHeight()));
    const query = comparing ? (page.partners.length > 1 ? `?compare=${partner}` : "?compare") : "";
    const hash = !comparing && location.hash.startsWith("#tp-") ? "" : location.hash;
    history.replaceState(history.state, "", location.pathname + query + hash);
  }

  failure.role = "alert";
  document.body.append(failure);
  button.hidden = false;
  button.addEventListener("click", () => show(!isComparing));
  addEventListener("pagehide", () => isComparing && notePlace());
  const asked = new URLSearchParams(location.search).get("compare");
  if (asked !== null) openAsAsked(page.partners.includes(asked) ? asked : partner);
})();
