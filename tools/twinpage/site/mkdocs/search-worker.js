/* Stands in front of Material's search worker. That one matches whole words, but no two segmenters agree
   on where a Chinese word ends, so it misses many pages and finds many wrong ones. It also knows
   only English endings. So a query in any script but Latin is looked up as written, and failing that
   word by word. Any other query goes on to Material. MaterialX's worker is served in the same way. */
(() => {
  "use strict";
  // The types of Material's messages.
  const SETUP = 0;
  const QUERY = 2;
  const RESULT = 3;
  // An excerpt has this many characters before its first match, and in all.
  const EXCERPT_LEAD = 24;
  const EXCERPT_LENGTH = 160;
  const TITLE_WEIGHT = 10;
  const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
  let sections = [];

  /* Letters that one keyboard or writer spells one way and the next another, with the spelling to use. */
  const USUAL_SPELLING = {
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
  const VARIANT = new RegExp(`[${Object.keys(USUAL_SPELLING).join("")}]`, "g");
  const ARABIC_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
  /* The half-space and other invisible signs, the stretching stroke, and Arabic and Hebrew vowel marks. */
  const OPTIONAL = /[\p{Cf}\u0640\u064b-\u065f\u0670\u0591-\u05bd\u05bf\u05c1\u05c2]/gu;
  const LETTER = /.[\p{M}\uff9e\uff9f]*/gsu; // with its marks, which in half-width kana stand apart
  const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
  /* A run of Han characters, or of anything else up to a space or a punctuation mark. */
  const TERM = /\p{sc=Han}+|[^\p{sc=Han}\s"“”，。、；：？！（）،؛؟]+/gu;
  /* Material reads plain Latin letters and digits, but no others, nor their wide forms. */
  const BEYOND_MATERIAL = /(?!\p{sc=Latin}|[0-9])[\p{L}\p{Nd}]|[\uff21-\uff5a]/u;
  const HALF_SPACE = "\u200c";

  const escapeHtml = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const escapeRegExp = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  /* Return the spelling in which a query and a text are compared. NFKC evens out half and full widths. */
  function fold(text) {
    return text
      .normalize("NFKC")
      .toLowerCase()
      .replace(OPTIONAL, "")
      .replace(VARIANT, (letter) => USUAL_SPELLING[letter])
      .replace(ARABIC_DIGIT, (digit) => digit.charCodeAt(0) % 16); // its last hex digit is its value
  }

  const foldedLetters = new Map();

  function foldLetter(letter) {
    if (!foldedLetters.has(letter)) foldedLetters.set(letter, fold(letter));
    return foldedLetters.get(letter);
  }

  function toPlainText(html) {
    if (RIGHT_TO_LEFT.test(html)) {
      // Code keeps its direction between Unicode's isolates, as it does on the page.
      html = html.replaceAll("<code>", "\u2066").replaceAll("</code>", "\u2069");
    }
    return html
      .replace(/<\/(?:p|li|pre)>/g, " ")
      .replace(/<[^>]*>|\u200b/g, "")
      .replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity])
      .replace(/\s+/g, " ")
      .normalize();
  }

  /* Turn the documents of Material's index into sections. Each knows the first section of its page. */
  function buildSections(documents) {
    const firstSections = new Map();
    return documents.map(({ location, title, text, boost = 1 }) => {
      const section = { location, title: toPlainText(title), text: toPlainText(text), boost };
      section.foldedTitle = fold(section.title);
      section.foldedText = fold(section.text);
      const [path] = location.split("#");
      if (!firstSections.has(path)) firstSections.set(path, section);
      section.page = firstSections.get(path);
      return section;
    });
  }

  /* Match a pattern against the folded text, and return where each match is in the text as it is written. */
  function findMatches(text, pattern) {
    let foldedText = "";
    const origins = []; // for each character of the folded text, the span of the letter that it came from
    for (const match of text.matchAll(LETTER)) {
      const [letter] = match;
      foldedText += foldLetter(letter);
      const span = { start: match.index, end: match.index + letter.length };
      while (origins.length < foldedText.length) origins.push(span);
    }
    return Array.from(foldedText.matchAll(pattern), (match) => ({
      start: origins[match.index].start,
      end: origins[match.index + match[0].length - 1].end,
    }));
  }

  /* Return the text from `from` to `to` as HTML, with its matches marked. */
  function highlight(text, matches, escape, from = 0, to = text.length) {
    let html = "";
    let position = from;
    for (const { start, end } of matches) {
      if (start < position || start >= to) continue;
      html += `${escape(text.slice(position, start))}<mark>${escape(text.slice(start, end))}</mark>`;
      position = end;
    }
    return html + escape(text.slice(position, to));
  }

  function writeExcerpt(text, pattern) {
    const matches = findMatches(text, pattern);
    const firstMatch = matches[0]?.start ?? 0;
    const start = Math.max(firstMatch - EXCERPT_LEAD, 0);
    const end = start + EXCERPT_LENGTH;
    const html = highlight(text, matches, escapeHtml, start, end);
    return `<p>${start > 0 ? "…" : ""}${html}${end < text.length ? "…" : ""}</p>`;
  }

  /* Return a section's score, or null if it lacks a term. A hit in the title outweighs any in the text. */
  function scoreSection(section, termPatterns) {
    let score = 0;
    for (const pattern of termPatterns) {
      const inTitle = section.foldedTitle.match(pattern)?.length ?? 0;
      const inText = section.foldedText.match(pattern)?.length ?? 0;
      if (!inTitle && !inText) return null;
      score += TITLE_WEIGHT * inTitle + Math.log2(1 + inText);
    }
    return section.boost * score;
  }

  /* Return the sections that hold every word, as a list of hits for each page, best first. */
  function findSections(words, escapeTitle) {
    const terms = words.map(fold).filter(Boolean).map(escapeRegExp);
    if (!terms.length) return [];
    const termPatterns = terms.map((term) => new RegExp(term, "g"));
    const anyTerm = new RegExp(terms.join("|"), "g");
    const hitsByPage = new Map();
    for (const section of sections) {
      const score = scoreSection(section, termPatterns);
      if (score === null) continue;
      const title = highlight(section.title, findMatches(section.title, anyTerm), escapeTitle);
      const text = writeExcerpt(section.text, anyTerm);
      if (!hitsByPage.has(section.page)) hitsByPage.set(section.page, []);
      hitsByPage.get(section.page).push({ location: section.location, title, text, score, terms: {} });
    }
    for (const [page, hits] of hitsByPage) {
      hits.sort((a, b) => b.score - a.score);
      // Material needs the page itself among its hits, to head them.
      if (!hits.some((hit) => hit.location === page.location)) {
        hits.push({ location: page.location, title: escapeTitle(page.title), text: "", score: 0, terms: {} });
      }
    }
    return [...hitsByPage.values()].sort(([a], [b]) => b.score - a.score);
  }

  function splitIntoWords(term) {
    const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
    const parts = term.normalize("NFKC").split(HALF_SPACE); // the page may have a full space there
    return parts.flatMap((part) => Array.from(segmenter.segment(part), (word) => word.segment));
  }

  /* Look a query up as it is written, and failing that word by word. */
  function search(query, escapeTitle) {
    const terms = query.match(TERM) ?? [];
    const results = findSections(terms, escapeTitle);
    if (results.length || !Intl.Segmenter) return results;
    return findSections(terms.flatMap(splitIntoWords), escapeTitle);
  }

  addEventListener("message", (event) => {
    const { id, type, data } = event.data;
    if (type === SETUP) sections = buildSections(data.docs);
    if (type !== QUERY) return;
    // MaterialX numbers its messages, wraps the query, and escapes titles itself.
    const isMaterialX = id !== undefined;
    const query = isMaterialX ? data.query : data;
    if (!BEYOND_MATERIAL.test(query)) return;
    const items = search(query, isMaterialX ? String : escapeHtml);
    if (items.length) {
      event.stopImmediatePropagation();
      postMessage({ id, type: RESULT, data: { items } });
    }
  });
})();
