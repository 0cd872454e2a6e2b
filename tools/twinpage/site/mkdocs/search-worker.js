/* Stands in front of Material's search worker. That one matches whole words, but no two segmenters agree
   on where a Chinese word ends, so it misses many pages and finds many wrong ones. It also knows
   only English endings. So a query in any script but Latin is looked up as written, and failing that
   word by word. Any other query goes on to Material. */
(() => {
  "use strict";
  const [SETUP, QUERY, RESULT] = [0, 2, 3];
  const [BEFORE, LENGTH] = [24, 160];
  const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
  let sections = [];

  const plain = (html) =>
    html
      .replace(/<\/(?:p|li|pre)>/g, " ")
      .replace(/<[^>]*>|\u200b/g, "")
      .replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity])
      .replace(/\s+/g, " ");
  const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const pattern = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const marked = (text, any) =>
    text.split(any).map((part, odd) => (odd % 2 ? `<mark>${escaped(part)}</mark>` : escaped(part))).join("");

  function excerpt(text, any) {
    const start = Math.max(text.search(any) - BEFORE, 0);
    const shown = marked(text.slice(start, start + LENGTH), any);
    return `<p>${start ? "…" : ""}${shown}${start + LENGTH < text.length ? "…" : ""}</p>`;
  }

  /* Sections that hold every term, grouped by page, best first. A hit in a title outweighs any in text. */
  function find(terms) {
    const each = terms.map((term) => new RegExp(pattern(term), "gi"));
    const any = new RegExp(`(${terms.map(pattern).join("|")})`, "i");
    const pages = new Map();
    for (const { location, title, text, boost, page } of sections) {
      const count = (term, where) => where.match(term)?.length ?? 0;
      const weights = each.map((term) => 10 * count(term, title) + Math.log2(1 + count(term, text)));
      if (!weights.every(Boolean)) continue;
      const score = boost * weights.reduce((a, b) => a + b);
      if (!pages.has(page)) pages.set(page, []);
      pages.get(page).push({ location, title: marked(title, any), text: excerpt(text, any), score, terms: {} });
    }
    return [...pages]
      .map(([page, hits]) => {
        hits.sort((a, b) => b.score - a.score);
        if (hits.some((hit) => hit.location === page.location)) return hits;
        return [...hits, { location: page.location, title: escaped(page.title), text: "", score: 0, terms: {} }];
      })
      .sort(([a], [b]) => b.score - a.score);
  }

  function search(query) {
    const terms = query.match(/\p{sc=Han}+|[^\p{sc=Han}\s"“”，。、；：？！（）]+/gu);
    const exact = find(terms);
    if (exact.length || !Intl.Segmenter) return exact;
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    return find(terms.flatMap((term) => Array.from(segmenter.segment(term), (word) => word.segment)));
  }

  function prepare(docs) {
    const pages = new Map();
    return docs.map(({ location, title, text, boost = 1 }) => {
      const section = { location, title: plain(title), text: plain(text), boost };
      const [path] = location.split("#");
      if (!pages.has(path)) pages.set(path, section);
      return Object.assign(section, { page: pages.get(path) });
    });
  }

  addEventListener("message", (event) => {
    const { type, data } = event.data;
    if (type === SETUP) sections = prepare(data.docs);
    const items = type === QUERY && /(?!\p{sc=Latin})\p{L}/u.test(data) ? search(data) : [];
    if (items.length) {
      event.stopImmediatePropagation();
      postMessage({ type: RESULT, data: { items } });
    }
  });
})();
