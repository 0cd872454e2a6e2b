// Everything from the model, a file or a command enters the page through textContent, never as markup.
const $ = (id) => document.getElementById(id);
const token = new URLSearchParams(location.search).get("token");
const url = (route, query) => `${route}?${new URLSearchParams({ token, ...query })}`;

let card; // That of the call whose result comes next: calls run one at a time.
let shownPath;
let busy = false;

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// Keeps the end in view, unless the reader has scrolled away from it.
function following(pane, change) {
  const atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
  change();
  if (atEnd) pane.scrollTop = pane.scrollHeight;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a selection would be lost.
}

const show = {
  prompt: ({ text }) => add($("chat"), "p", "prompt", text),
  notice: ({ text }) => add($("chat"), "p", "notice", text),
  text({ text }) {
    const last = $("chat").lastElementChild;
    (last?.className === "reply" ? last : add($("chat"), "p", "reply")).append(text);
  },
  call({ text, path }) {
    const [title, ...diff] = text.split("\n");
    card = add($("chat"), "details", "card running");
    const summary = add(card, "summary", "", title);
    for (const line of diff) add(summary, "div", { "-": "removed", "+": "added" }[line[0]] ?? "", line);
    if (path) {
      shownPath = path;
      summary.onclick = () => { shownPath = path; };
    }
  },
  result({ text, is_error }) {
    if (!card) return; // Its call is older than the server's history.
    card.className = is_error ? "card failed" : "card done";
    card.open = is_error;
    add(card, "pre", "", text);
  },
  idle() {},
};

const events = new EventSource(url("/events")); // It reconnects by itself, and says what it saw last.
function showStatus() {
  const connected = events.readyState === EventSource.OPEN;
  $("status").textContent = !connected ? "disconnected" : busy ? "working" : "ready";
  $("stop").disabled = !busy;
}
events.onopen = events.onerror = showStatus;
events.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  following($("chat"), () => show[event.type](event));
  busy = event.type !== "idle";
  showStatus();
};

async function refreshFile(path) {
  setText($("file"), await (await fetch(url("/file", { path }))).text());
  setText($("path"), path);
}

async function refreshTerminals() {
  const terminals = await (await fetch(url("/terminals"))).json();
  for (const pane of [...$("terminals").children]) {
    if (!terminals.some(({ id }) => id === pane.id)) pane.remove();
  }
  for (const { id, name, command, exit_code, output } of terminals) {
    const pane = $(id) ?? Object.assign(add($("terminals"), "div", "terminal"), { id });
    const [title = add(pane, "h3", ""), screen = add(pane, "pre", "")] = [...pane.children];
    setText(title, `${name || command} · ${exit_code === null ? "running" : `exit code ${exit_code}`}`);
    following(screen, () => setText(screen, output));
  }
}

async function refresh() {
  await Promise.allSettled([shownPath && refreshFile(shownPath), refreshTerminals()]);
  setTimeout(refresh, 400);
}
refresh();

$("form").onsubmit = async (event) => {
  event.preventDefault();
  const body = $("prompt").value;
  if (!body.trim()) return;
  $("prompt").value = "";
  const response = await fetch(url("/prompt"), { method: "POST", body }).catch(() => null);
  if (!response?.ok) {
    $("prompt").value ||= body;
    show.notice({ text: "The message was not sent. Is the workbench still running?" });
  }
};
$("prompt").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("form").requestSubmit();
};
$("stop").onclick = () => fetch(url("/cancel"), { method: "POST" });
