/* The side-by-side view.

   A page names each block by its line, in data-tp. A translation's data lists the groups of lines that
   belong together, each as [source lines, translation lines, ...flags]. This script fetches the other page,
   and sets copies of both pages' blocks in rows. It copies elements, and never builds HTML from text.

   Column 0 is the original, and column 1 the translation. */
(() => {
  "use strict";
  const button = document.querySelector(".tp-compare-button");
  if (!button) return;

  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const page = readPageData(document);
  const { words } = page;
  const article = document.querySelector("article.md-content__inner");
  const failureNotice = createElement("p", "tp-compare-failure");
  let partner = page.partners[0]; // the locale of the other page
  let view; // what buildView returned
  let isComparing = false;

  function readPageData(root) {
    return JSON.parse(root.getElementById("tp-page").textContent);
  }

  function createElement(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  }

  // Copying blocks

  /* Copy a block without the blocks inside it, in as much of its surroundings as it needs to look right. */
  function copyBlock(block) {
    if (block.matches("tr")) return copyTableRow(block);
    let copy = block.cloneNode(true);
    if (block.matches("label, summary, .admonition-title")) {
      copy = createElement("p", "", createElement("b", "", ...copy.childNodes));
    }
    for (const inner of copy.querySelectorAll("[data-tp], li > :has([data-tp]), script")) inner.remove();
    if (block.matches(HEADINGS) && block.nextElementSibling?.matches(".tp-badge")) {
      copy = createElement("div", "", copy, block.nextElementSibling.cloneNode(true));
    }
    if (block.closest("li")) copy = wrapInList(block, copy);
    if (block.closest("blockquote, .admonition, details")) copy = createElement("blockquote", "", copy);
    return copy;
  }

  /* Put a copy in a list of its own, with the number and the depth that the block's item has. */
  function wrapInList(block, copy) {
    const item = block.closest("li");
    const originalList = item.parentElement;
    const itemCopy = block === item ? copy : createElement("li", "", copy);
    const isFirstChild = block === item.firstElementChild;
    if (item.id && isFirstChild) itemCopy.id = item.id; // a footnote
    const list = createElement(originalList.localName, "", itemCopy);
    list.start = (originalList.start ?? 1) + [...originalList.children].indexOf(item);
    list.classList.toggle("tp-continued", block !== item && !isFirstChild);
    list.style.setProperty("--tp-depth", countOuterItems(item));
    return list;
  }

  function countOuterItems(item) {
    const outerItem = item.parentElement.closest("li");
    return outerItem ? 1 + countOuterItems(outerItem) : 0;
  }

  /* Half a page is too narrow for a table, so a row becomes its cells beside their column's names. */
  function copyTableRow(row) {
    const headRow = row.closest("table").tHead?.rows[0];
    const copyContent = (cell) => [...cell.cloneNode(true).childNodes];
    if (row === headRow) {
      const names = [...row.cells].map((cell) => createElement("b", "", ...copyContent(cell)));
      return createElement("p", "tp-names", ...names);
    }
    const fields = createElement("dl", "tp-fields");
    for (const [column, cell] of [...row.cells].entries()) {
      const headNodes = [...(headRow?.cells[column]?.childNodes ?? [])];
      const name = headNodes.filter((node) => !node.matches?.(".tp-badge")).map((node) => node.textContent);
      fields.append(createElement("dt", "", ...name), createElement("dd", "", ...copyContent(cell)));
    }
    return fields;
  }

  /* Keep the copies in a cell from taking the ids, tab groups and buttons of the blocks they came from. */
  function detachCopies(cell, side) {
    const unwanted = ".headerlink, .md-code__nav, .md-clipboard, .tp-badge-added, .tp-drawn";
    for (const element of cell.querySelectorAll(unwanted)) element.remove();
    for (const element of cell.querySelectorAll("*")) {
      if (side.url) resolveAddresses(element, side.url);
      for (const name of ["id", "for", "name"]) {
        const value = element.getAttribute(name);
        if (value !== null) element.setAttribute(name, `tp-${side.locale}-${value}`);
      }
      element.removeAttribute("data-tp-stale");
      element.removeAttribute("data-theme"); // so that a diagram is drawn again
    }
  }

  /* Make the addresses of an element absolute, since they start at the page that it came from. */
  function resolveAddresses(element, pageUrl) {
    for (const name of ["href", "src", "poster"]) {
      const address = element.getAttribute(name);
      if (address === null || address.startsWith("#") || !URL.canParse(address, pageUrl)) continue;
      element.setAttribute(name, new URL(address, pageUrl));
    }
  }

  /* Have each link within a page, such as a footnote's, lead to the copy in its own column. */
  function pointLinksAtCopies(root) {
    const copiesById = new Map([...root.querySelectorAll("[id]")].map((copy) => [copy.id, copy]));
    for (const link of root.querySelectorAll('.tp-cell a[href^="#"]')) {
      const locale = link.closest(".tp-cell").lang;
      const copy = copiesById.get(`tp-${locale}-${link.getAttribute("href").slice(1)}`);
      if (!copy) continue;
      const isOwnHeading = locale === page.locale && copy.matches(HEADINGS); // see setComparing
      if (!isOwnHeading) link.setAttribute("href", `#${copy.id}`);
    }
  }

  // Building the view

  /* Return each block that is in a group, with its column and the numbers of its groups. */
  function findGroupsOfBlocks(sides, groups) {
    const members = [];
    for (const [column, side] of sides.entries()) {
      const numbersByLine = new Map();
      for (const [number, group] of groups.entries()) {
        for (const line of group[column]) {
          numbersByLine.set(line, [...(numbersByLine.get(line) ?? []), number]);
        }
      }
      for (const block of side.blocks) {
        const lines = block.dataset.tp.split(" ").map(Number);
        const numbers = lines.flatMap((line) => numbersByLine.get(line) ?? []);
        if (numbers.length) members.push({ block, column, numbers });
      }
    }
    return members;
  }

  /* Return the rows in order, each with the blocks of its two columns and its flags. Groups that share
     an element on either side are merged into one row, which has the number of the first. */
  function arrangeRows(sides, groups) {
    const members = findGroupsOfBlocks(sides, groups);
    const mergedInto = new Map();
    const findRow = (number) => (mergedInto.has(number) ? findRow(mergedInto.get(number)) : number);
    const ascending = (a, b) => a - b;
    for (const { numbers } of members) {
      const [firstRow, ...laterRows] = [...new Set(numbers.map(findRow))].sort(ascending);
      for (const row of laterRows) mergedInto.set(row, firstRow);
    }
    const rows = new Map();
    for (const { block, column, numbers } of members) {
      const rowNumber = findRow(numbers[0]);
      if (!rows.has(rowNumber)) rows.set(rowNumber, { columns: [[], []], flags: [] });
      const row = rows.get(rowNumber);
      row.columns[column].push(block);
      for (const number of numbers) {
        const [, , ...flags] = groups[number];
        row.flags.push(...flags);
      }
    }
    return [...rows.keys()].sort(ascending).map((rowNumber) => rows.get(rowNumber));
  }

  /* Name a column. An original with several translations gets a menu of them. */
  function buildColumnHead(role, locale) {
    const nameOf = (code) => page.languages[code].name;
    if (locale === page.locale || page.partners.length < 2) {
      return createElement("div", "", `${role} · ${nameOf(locale)}`);
    }
    const options = page.partners.map((code) => new Option(nameOf(code), code, false, code === locale));
    const menu = createElement("select", "", ...options);
    menu.setAttribute("aria-label", words.choose);
    menu.addEventListener("change", async () => {
      await switchView(true, menu.value);
      view.root.querySelector("select").focus();
    });
    return createElement("div", "", `${role} · `, menu);
  }

  function buildCell(copies, side, flags, isTranslation) {
    const cell = createElement("div", "tp-cell", ...copies);
    if (!copies.length) {
      cell.append(createElement("p", "tp-nothing", flags.includes("local") ? words.local : words.nothing));
      return cell;
    }
    detachCopies(cell, side);
    if (isTranslation && flags.includes("unreviewed")) {
      const remark = createElement("p", "tp-unreviewed", words.unreviewed);
      remark.lang = page.locale;
      cell.append(remark);
    }
    cell.lang = side.locale;
    cell.dir = page.languages[side.locale].direction;
    return cell;
  }

  function listBlocks(root) {
    return [...root.querySelectorAll("article [data-tp]")].filter((block) => !block.closest(".tp-compare"));
  }

  /* Return the view's element, the row of each of this page's blocks, and each heading with its copy. */
  function buildView(twin) {
    const ownSide = { locale: page.locale, blocks: listBlocks(document) };
    const twinSide = { locale: twin.locale, blocks: listBlocks(twin.document), url: twin.url };
    // Only the translation has the groups.
    const [original, translation] = page.rows ? [twinSide, ownSide] : [ownSide, twinSide];
    const groups = page.rows ?? readPageData(twin.document).rows;
    const sides = [original, translation];

    const head = createElement("div", "tp-row tp-row-head");
    head.append(buildColumnHead(words.original, original.locale));
    head.append(buildColumnHead(words.translation, translation.locale));
    const root = createElement("div", "tp-compare", head);
    const rowOfBlock = new Map();
    const headings = [];
    for (const { columns, flags } of arrangeRows(sides, groups)) {
      const row = root.appendChild(createElement("div", "tp-row"));
      row.toggleAttribute("data-tp-stale", flags.includes("stale"));
      for (const [column, blocks] of columns.entries()) {
        const side = sides[column];
        const copies = blocks.map(copyBlock);
        row.append(buildCell(copies, side, flags, side === translation));
        if (side !== ownSide) continue;
        for (const [position, block] of blocks.entries()) {
          rowOfBlock.set(block, row);
          const copy = copies[position];
          if (block.matches(HEADINGS)) headings.push([block, copy.querySelector(HEADINGS) ?? copy]);
        }
      }
    }
    pointLinksAtCopies(root);
    return { root, rowOfBlock, headings };
  }

  // Keeping the reader's place

  function findShownElement(block) {
    return isComparing && !block.matches(HEADINGS) ? view.rowOfBlock.get(block) : block;
  }

  function measureHeader() {
    return document.querySelector(".md-header").offsetHeight;
  }

  /* Return the block at the top of the window and where it starts, or null at the top of the page. */
  function findReadingPlace() {
    if (scrollY <= 0) return null;
    const headerHeight = measureHeader();
    const blocks = isComparing ? view.rowOfBlock.keys() : article.querySelectorAll("[data-tp]");
    for (const block of blocks) {
      const element = findShownElement(block);
      if (!element?.checkVisibility()) continue;
      const { top, bottom } = element.getBoundingClientRect();
      const fillsUpperHalf = bottom > innerHeight / 2 && !block.matches("li"); // an item holds other blocks
      if (top >= headerHeight || fillsUpperHalf) return { block, top };
    }
    return null;
  }

  function scrollBlockTo(block, top) {
    let element = findShownElement(block);
    while (element && !element.checkVisibility()) element = element.parentElement; // a closed fold or tab
    if (element) scrollBy({ top: element.getBoundingClientRect().top - top, behavior: "instant" });
  }

  /* The browser restores a place before this view is built, so after a reload or Back we restore our own. */
  const getStorageKey = () => `${location.href}.twinpage.place`;

  function savePlace() {
    const place = findReadingPlace();
    const saved = { lines: place?.block.dataset.tp, top: place?.top };
    try {
      sessionStorage.setItem(getStorageKey(), JSON.stringify(saved));
    } catch {
      // storage may be turned off
    }
  }

  function loadPlace() {
    const [arrival] = performance.getEntriesByType("navigation");
    if (arrival?.type === "navigate") return null;
    try {
      return JSON.parse(sessionStorage.getItem(getStorageKey()));
    } catch {
      return null;
    }
  }

  // Turning the view on and off

  async function fetchTwin(locale) {
    const response = await fetch(page.languages[locale].url);
    if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
    const html = await response.text();
    return { locale, url: response.url, document: new DOMParser().parseFromString(html, "text/html") };
  }

  /* Show or hide the view. The page's own headings change places with their copies, so that its contents
     list and the links to them still work. */
  function setComparing(comparing) {
    if (comparing === isComparing) return;
    isComparing = comparing;
    for (const [heading, copy] of view.headings) {
      const marker = document.createComment("");
      heading.replaceWith(marker);
      copy.replaceWith(heading);
      marker.replaceWith(copy);
    }
    document.body.classList.toggle("tp-comparing", comparing);
    button.setAttribute("aria-pressed", comparing);
  }

  function updateAddress() {
    let query = "";
    if (isComparing) query = page.partners.length > 1 ? `?compare=${partner}` : "?compare";
    const namesHiddenCopy = !isComparing && location.hash.startsWith("#tp-");
    const hash = namesHiddenCopy ? "" : location.hash;
    history.replaceState(history.state, "", location.pathname + query + hash);
  }

  /* Turn the view on or off, or change its other language, and keep the reader's place. */
  async function switchView(comparing, locale = partner) {
    failureNotice.textContent = "";
    let twin;
    try {
      if (comparing && (!view || locale !== partner)) twin = await fetchTwin(locale);
    } catch {
      failureNotice.textContent = words.failed;
      return;
    }
    const place = findReadingPlace();
    if (twin) {
      setComparing(false);
      view?.root.remove();
      view = buildView(twin);
      partner = locale;
      article.append(view.root);
      dispatchEvent(new Event("tp-content")); // for diagrams.js
    }
    setComparing(comparing);
    if (place) scrollBlockTo(place.block, Math.max(place.top, measureHeader()));
    updateAddress();
  }

  /* Open the view as the page loads, at the saved place or else at the section that the address names. */
  async function openAtStart(locale) {
    const saved = loadPlace();
    await switchView(true, locale);
    if (!saved || !isComparing) {
      document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
      return;
    }
    if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
    const block = [...view.rowOfBlock.keys()].find(({ dataset }) => dataset.tp === saved.lines);
    if (block) scrollBlockTo(block, saved.top);
    else scrollTo(0, 0);
  }

  failureNotice.role = "alert";
  document.body.append(failureNotice);
  button.hidden = false;
  button.addEventListener("click", () => switchView(!isComparing));
  addEventListener("pagehide", () => {
    if (isComparing) savePlace();
  });
  const requested = new URLSearchParams(location.search).get("compare");
  if (requested !== null) openAtStart(page.partners.includes(requested) ? requested : partner);
})();
