/* Stands in front of Material's search worker. That one matches whole words, but no two segmenters agree
   on where a Chinese word ends, so it misses many pages and finds many wrong ones. It also knows
   only English endings. So a query in any script but Latin is looked up as written, and failing that
   word by word. Any other query goes on to Material. MaterialX's worker is served in the same way. */
(() => {
  "use strict";
  const [SETUP, QUERY, RESULT] = [0, 2, 3];
  const [BEFORE, LENGTH] = [24, 160];
  const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
  let sections = [];

  /* What one keyboard or writer spells one way and the next another. */
  const SAME = {
    "\u064a": "\u06cc", // Arabic yeh, as Persian
    "\u0649": "\u06cc", // alef maksura
    "\u0643": "\u06a9", // Arabic kaf, as Persian
    "\u0622": "\u0627", // alef with madda, or with hamza above or below
    "\u0623": "\u0627",
    "\u0625": "\u0627",
    "\u0629": "\u0647", // teh marbuta, and heh with yeh above
    "\u06c0": "\u0647",
    "ё": "е",
    "ς": "σ",
  };
  const VARIANT = new RegExp(`[${Object.keys(SAME).join("")}]`, "g");
  const ARABIC_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
  /* The half-space and other invisible signs, the stretching stroke, and Arabic and Hebrew vowel marks. */
  const OPTIONAL = /[\p{Cf}\u0640\u064b-\u065f\u0670\u0591-\u05bd\u05bf\u05c1\u05c2]/gu;
  const LETTER = /.[\p{M}\uff9e\uff9f]*/gsu; // with its marks, which in half-width kana stand apart
  const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

  /* The spelling in which a query and a text are compared. NFKC evens out half and full widths. */
  const folded = (text) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(OPTIONAL, "")
      .replace(VARIANT, (letter) => SAME[letter])
      .replace(ARABIC_DIGIT, (digit) => digit.charCodeAt(0) % 16);
  const foldedLetters = new Map();

  function plain(html) {
    // Code keeps its direction between Unicode's isolates, as it does on the page.
    const isolated = RIGHT_TO_LEFT.test(html) ? html.replaceAll("<code>", "\u2066").replaceAll("</code>", "\u2069") : html;
    return isolated
      .replace(/<\/(?:p|li|pre)>/g, " ")
      .replace(/<[^>]*>|\u200b/g, "")
      .replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity])
      .replace(/\s+/g, " ")
      .normalize();
  }

  const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const pattern = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  /* Where each match of a folded pattern starts and ends in the text as it is written. */
  function matchesIn(text, any) {
    const [starts, ends] = [[], []];
    let searched = "";
    for (const { 0: letter, index } of text.matchAll(LETTER)) {
      if (!foldedLetters.has(letter)) foldedLetters.set(letter, folded(letter));
      searched += foldedLetters.get(letter);
      while (starts.length < searched.length) {
        starts.push(index);
        ends.push(index + letter.length);
      }
    }
    return Array.from(searched.matchAll(any), (found) => [starts[found.index], ends[found.index + found[0].length - 1]]);
  }

  /* The text from `from` to `to`, with its matches marked. */
  function marked(text, matches, written, from = 0, to = text.length) {
    let html = "";
    for (const [start, end] of matches) {
      if (start < from || start >= to) continue;
      html += `${written(text.slice(from, start))}<mark>${written(text.slice(start, end))}</mark>`;
      from = end;
    }
    return html + written(text.slice(from, to));
  }

  function excerpt(text, any) {
    const matches = matchesIn(text, any);
    const start = Math.max((matches[0]?.[0] ?? 0) - BEFORE, 0);
    const shown = marked(text, matches, escaped, start, start + LENGTH);
    return `<p>${start ? "…" : ""}${shown}${start + LENGTH < text.length ? "…" : ""}</p>`;
  }

  /* Sections that hold every term, grouped by page, best first. A hit in a title outweighs any in text. */
  function find(words, asTitle) {
    const terms = words.map(folded).filter(Boolean).map(pattern);
    if (!terms.length) return [];
    const each = terms.map((term) => new RegExp(term, "g"));
    const any = new RegExp(terms.join("|"), "g");
    const pages = new Map();
    for (const { location, title, text, searched, boost, page } of sections) {
      const count = (term, where) => where.match(term)?.length ?? 0;
      const weights = each.map((term) => 10 * count(term, searched.title) + Math.log2(1 + count(term, searched.text)));
      if (!weights.every(Boolean)) continue;
      const score = boost * weights.reduce((a, b) => a + b);
      const heading = marked(title, matchesIn(title, any), asTitle);
      if (!pages.has(page)) pages.set(page, []);
      pages.get(page).push({ location, title: heading, text: excerpt(text, any), score, terms: {} });
    }
    return [...pages]
      .map(([page, hits]) => {
        hits.sort((a, b) => b.score - a.score);
        if (hits.some((hit) => hit.location === page.location)) return hits;
        return [...hits, { location: page.location, title: asTitle(page.title), text: "", score: 0, terms: {} }];
      })
      .sort(([a], [b]) => b.score - a.score);
  }

  function search(query, asTitle) {
    const terms = query.match(/\p{sc=Han}+|[^\p{sc=Han}\s"“”，。、；：？！（）،؛؟]+/gu) ?? [];
    const exact = find(terms, asTitle);
    if (exact.length || !Intl.Segmenter) return exact;
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    const parts = terms.flatMap((term) => term.normalize("NFKC").split("\u200c")); // the page may have a full space
    return find(parts.flatMap((part) => Array.from(segmenter.segment(part), (word) => word.segment)), asTitle);
  }

  function prepare(docs) {
    const pages = new Map();
    return docs.map(({ location, title, text, boost = 1 }) => {
      const section = { location, title: plain(title), text: plain(text), boost };
      section.searched = { title: folded(section.title), text: folded(section.text) };
      const [path] = location.split("#");
      if (!pages.has(path)) pages.set(path, section);
      return Object.assign(section, { page: pages.get(path) });
    });
  }

  /* Material reads plain Latin letters and digits, but not their wide or Arabic forms. */
  const isOurs = (query) => /(?!\p{sc=Latin}|[0-9])[\p{L}\p{Nd}]|[\uff21-\uff5a]/u.test(query);

  addEventListener("message", (event) => {
    const { id, type, data } = event.data;
    if (type === SETUP) sections = prepare(data.docs);
    if (type !== QUERY) return;
    // MaterialX numbers its messages, wraps the query, and escapes titles itself.
    const [query, asTitle] = id === undefined ? [data, escaped] : [data.query, String];
    const items = isOurs(query) ? search(query, asTitle) : [];
    if (items.length) {
      event.stopImmediatePropagation();
      postMessage({ id, type: RESULT, data: { items } });
    }
  });
})();
