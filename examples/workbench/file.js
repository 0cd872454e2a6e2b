// The file preview: a page of lines around the place that the agent last used.
import { $, add, get, setText } from "./page.js?token={token}";

const LINES_ABOVE = 100; // How much of a page lies before the line that it was opened for.
const NEAR_THE_TOP = 400; // Up to this line the first page will do, so a short file is shown whole.
let view; // The path, the page's first line, and the line to mark. A new object for each move.
let drawn = {}; // The view and the page that are on the screen.
let scheduled;

export function showFile(path, line) {
  go({ path, line, first: line > NEAR_THE_TOP ? line - LINES_ABOVE : 1 });
}

function go(next) {
  view = next;
  clearTimeout(scheduled); // A replay passes through many views, and only the last is worth a request.
  scheduled = setTimeout(() => refreshFile().catch(() => {}), 20);
}

export async function refreshFile() {
  const asked = view;
  if (!asked) return;
  const page = await get("/file", { path: asked.path, first: asked.first });
  const json = JSON.stringify(page);
  if (asked !== view || (asked === drawn.view && json === drawn.json)) return;
  const moved = asked !== drawn.view;
  drawn = { view, json };
  draw(page, moved);
}

function draw({ lines, more, size, note }, moved) {
  const { path, first, line } = view;
  const pane = $("file");
  const rows = document.createElement("div");
  lines.forEach((text, index) => {
    add(rows, "div", first + index === line ? "row marked" : "row", text).dataset.number = first + index;
  });
  if (note) add(rows, "p", "notice", note);
  pane.replaceChildren(rows);
  if (moved) pane.scrollTo(0, (pane.querySelector(".marked")?.offsetTop ?? 0) - pane.clientHeight / 3);

  const paged = first > 1 || more;
  setText($("path"), paged && lines.length ? `${path} · lines ${first}–${first + lines.length - 1}` : path);
  $("path").title = $("path").textContent;
  $("pages").hidden = !paged;
  $("earlier").disabled = first === 1;
  $("later").disabled = !more;
  $("earlier").onclick = () => go({ ...view, first: Math.max(first - size, 1) });
  $("later").onclick = () => go({ ...view, first: first + lines.length });
}

$("line").onchange = ({ target }) => {
  if (target.value && target.validity.valid) showFile(view.path, target.valueAsNumber);
  target.value = "";
};
