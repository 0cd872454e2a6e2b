/* The side-by-side view. Both pages number their aligned blocks in data-tp, so this fetches the other
   page and sets equal numbers next to each other. It copies elements, and never builds HTML from text. */
(() => {
  "use strict";
  const button = document.querySelector(".tp-compare-button");
  if (!button) return;
  const page = JSON.parse(document.getElementById("tp-page").textContent);
  const words = page.compare;
  const article = button.closest("article");
  const failure = article.querySelector(".tp-compare-failure");
  let view;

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
    copy.querySelectorAll("[data-tp], li > :is(ul, ol):has([data-tp]), script").forEach((inner) => inner.remove());
    if (block.nextElementSibling?.matches(".tp-badge") && block.matches("h1, h2, h3, h4, h5, h6")) {
      copy = element("div", "", copy, block.nextElementSibling.cloneNode(true));
    }
    const item = block.closest("li");
    if (item) {
      const list = element(item.parentElement.localName, "", block === item ? copy : element("li", "", copy));
      const siblings = item.parentElement;
      list.start = (siblings.start ?? 1) + [...siblings.children].indexOf(item);
      list.classList.toggle("tp-continued", block !== item && block !== item.firstElementChild);
      let depth = 0;
      for (let outer = item; (outer = outer.parentElement.closest("li")); ) depth += 1;
      list.style.setProperty("--tp-depth", depth);
      copy = list;
    }
    return block.closest("blockquote, .admonition") ? element("blockquote", "", copy) : copy;
  }

  /* Copies must not take the ids, tab groups and copy buttons of the blocks they came from. */
  function settle(cell, side) {
    for (const node of cell.querySelectorAll("*")) {
      for (const name of ["href", "src", "poster"]) {
        const value = node.getAttribute(name);
        if (value !== null && side.url && URL.canParse(value, side.url)) node.setAttribute(name, new URL(value, side.url));
      }
      for (const name of ["id", "for", "name", "data-clipboard-target"]) {
        const value = node.getAttribute(name);
        const prefix = `tp-${side.locale}-`;
        if (value !== null) node.setAttribute(name, value.startsWith("#") ? `#${prefix}${value.slice(1)}` : prefix + value);
      }
      node.removeAttribute("data-tp-stale");
    }
    cell.querySelectorAll(".headerlink, .md-code__nav, .md-clipboard, .tp-badge-added").forEach((node) => node.remove());
  }

  /* Groups that share an element on either side share a row. Each row is known by its first group. */
  function rowsOf(sides) {
    const numbers = (block) => block.dataset.tp.split(" ").map(Number);
    const leader = new Map();
    const rowOf = (group) => (leader.has(group) ? rowOf(leader.get(group)) : group);
    for (const block of sides.flatMap((side) => side.blocks)) {
      const [first, ...rest] = [...new Set(numbers(block).map(rowOf))].sort((a, b) => a - b);
      rest.forEach((group) => leader.set(group, first));
    }
    const rows = new Map();
    sides.forEach((side, column) => {
      for (const block of side.blocks) {
        const row = rowOf(numbers(block)[0]);
        if (!rows.has(row)) rows.set(row, [[], []]);
        rows.get(row)[column].push(block);
      }
    });
    return [...rows].sort(([a], [b]) => a - b).map(([, cells]) => cells);
  }

  function build(twin, url) {
    const blocksOf = (root) => [...root.querySelectorAll("[data-tp]")];
    const here = { locale: page.locale, blocks: blocksOf(article) };
    const there = { locale: page.other, blocks: blocksOf(twin), url };
    const sides = words.isOriginal ? [here, there] : [there, here];
    const head = element("div", "tp-row tp-row-head", ...words.columns.map((name) => element("div", "", name)));
    const badges = [article, twin].flatMap((root) => [...root.querySelectorAll(".tp-badge")]);
    const stale = new Set(badges.map((badge) => badge.dataset.group));
    const rows = rowsOf(sides).map((columns) => {
      const row = element("div", "tp-row");
      columns.forEach((blocks, column) => {
        const cell = element("div", "tp-cell", ...blocks.map(lifted));
        settle(cell, sides[column]);
        if (blocks.length) cell.lang = sides[column].locale;
        else cell.append(element("p", "tp-nothing", words.nothing));
        row.append(cell);
      });
      const groups = columns.flat().flatMap((block) => block.dataset.tp.split(" "));
      row.toggleAttribute("data-tp-stale", groups.some((group) => stale.has(group)));
      return row;
    });
    return element("div", "tp-compare", head, ...rows);
  }

  async function load() {
    const response = await fetch(page.twin);
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    const twin = new DOMParser().parseFromString(await response.text(), "text/html");
    return article.appendChild(build(twin.querySelector("article"), response.url));
  }

  /* While the copies are shown, this language's headings lend them their ids, so that links still work. */
  function lendIds(comparing) {
    const prefix = `tp-${page.locale}-`;
    for (const heading of article.querySelectorAll(":is(h1, h2, h3, h4, h5, h6)[id]")) {
      const isCopy = heading.closest(".tp-compare");
      if (isCopy && heading.closest(".tp-cell").lang !== page.locale) continue;
      const plain = heading.id.startsWith(prefix) ? heading.id.slice(prefix.length) : heading.id;
      heading.id = Boolean(isCopy) === comparing ? plain : prefix + plain;
    }
  }

  async function show(comparing) {
    failure.textContent = "";
    try {
      if (comparing) await (view ??= load());
    } catch {
      view = undefined;
      failure.textContent = words.failed;
      return;
    }
    lendIds(comparing);
    document.body.classList.toggle("tp-comparing", comparing);
    button.setAttribute("aria-pressed", comparing);
    history.replaceState(history.state, "", location.pathname + (comparing ? "?compare" : "") + location.hash);
  }

  button.hidden = false;
  button.addEventListener("click", () => show(button.getAttribute("aria-pressed") !== "true"));
  if (new URLSearchParams(location.search).has("compare")) {
    show(true).then(() => document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView());
  }
})();
