/* Draws Mermaid diagrams from the site's own copy of the script, which only a page with a diagram loads. */
(() => {
  "use strict";
  const page = JSON.parse(document.getElementById("tp-page")?.textContent ?? "{}");
  if (!page.mermaid) return;

  const SMALLEST_SCALE = 0.6; // a diagram that would need less scrolls instead
  let mermaidLoaded; // a promise, once the script has been asked for
  let lastJob = Promise.resolve();
  let drawingCount = 0;

  function loadMermaid() {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = page.top + page.mermaid;
      script.onload = resolve;
      script.onerror = reject;
      document.head.append(script);
    });
  }

  async function drawFigure(figure) {
    const source = figure.querySelector("pre");
    const { svg } = await mermaid.render(`tp-diagram-${drawingCount++}`, source.textContent);
    const drawing = document.createElement("div");
    drawing.className = "tp-drawn";
    drawing.innerHTML = svg;
    drawing.tabIndex = 0; // so that a keyboard can scroll it
    const picture = drawing.firstElementChild;
    picture.style.minWidth = `${SMALLEST_SCALE * picture.viewBox.baseVal.width}px`;
    figure.querySelector(".tp-drawn")?.remove();
    source.after(drawing);
  }

  /* Draw each diagram that has not been drawn in the current colours. */
  async function drawAll() {
    const theme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "default";
    const figures = [...document.querySelectorAll(".tp-diagram")];
    const outdated = figures.filter((figure) => figure.dataset.theme !== theme);
    if (!outdated.length) return;
    mermaidLoaded ??= loadMermaid();
    await mermaidLoaded;
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      theme,
      fontFamily: getComputedStyle(document.body).fontFamily,
    });
    for (const figure of outdated) {
      figure.dataset.theme = theme;
      try {
        await drawFigure(figure);
      } catch (error) {
        console.warn("A diagram stays as source, since Mermaid cannot read it.", error);
      }
    }
  }

  /* Draw, and go back to the section that the address names. Diagrams are not as tall as their source. */
  async function drawAtStart() {
    const target = document.querySelector(":target");
    let readerHasMoved = false;
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(type, () => (readerHasMoved = true), { once: true });
    }
    await drawAll();
    const [arrival] = performance.getEntriesByType("navigation");
    if (mermaidLoaded && !readerHasMoved && arrival?.type === "navigate") target?.scrollIntoView();
  }

  /* Run one job at a time. */
  function enqueue(job) {
    lastJob = lastJob.then(job).catch(console.warn);
  }

  addEventListener("load", () => {
    enqueue(drawAtStart);
    addEventListener("tp-content", () => enqueue(drawAll)); // from compare.js
    const observer = new MutationObserver(() => enqueue(drawAll));
    observer.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  });
})();
