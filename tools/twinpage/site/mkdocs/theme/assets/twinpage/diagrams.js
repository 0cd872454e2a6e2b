/* Draws Mermaid diagrams from the site's own copy of the script, which only a page with a diagram loads. */
(() => {
  "use strict";
  const page = JSON.parse(document.getElementById("tp-page")?.textContent ?? "{}");
  const SMALLEST_SCALE = 0.6; // a diagram that would need less scrolls instead
  let loaded;
  let drawing = Promise.resolve();
  let count = 0;

  function load() {
    const script = Object.assign(document.createElement("script"), { src: page.top + page.mermaid });
    return new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  }

  async function draw() {
    const theme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "default";
    const figures = [...document.querySelectorAll(".tp-diagram")].filter((figure) => figure.dataset.theme !== theme);
    if (!figures.length) return;
    await (loaded ??= load());
    const { fontFamily } = getComputedStyle(document.body);
    mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme, fontFamily });
    for (const figure of figures) {
      const source = figure.querySelector("pre");
      figure.dataset.theme = theme;
      try {
        const { svg } = await mermaid.render(`tp-diagram-${count++}`, source.textContent);
        const drawn = Object.assign(document.createElement("div"), { className: "tp-drawn", innerHTML: svg, tabIndex: 0 });
        drawn.firstElementChild.style.minWidth = `${SMALLEST_SCALE * drawn.firstElementChild.viewBox.baseVal.width}px`;
        figure.querySelector(".tp-drawn")?.remove();
        source.after(drawn);
      } catch (error) {
        console.warn("A diagram stays as source, since Mermaid cannot read it.", error);
      }
    }
  }

  /* Diagrams are not as tall as their source, so the section that the address names may move. */
  async function drawAtFirst() {
    const target = document.querySelector(":target");
    let isMoved = false;
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (isMoved = true), { once: true });
    await draw();
    if (loaded && !isMoved && performance.getEntriesByType("navigation")[0]?.type === "navigate") target?.scrollIntoView();
  }

  const queue = (job) => (drawing = drawing.then(job).catch(console.warn));
  if (!page.mermaid) return;
  addEventListener("load", () => {
    queue(drawAtFirst);
    addEventListener("tp-content", () => queue(draw));
    new MutationObserver(() => queue(draw)).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  });
})();
