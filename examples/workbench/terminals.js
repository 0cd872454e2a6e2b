// The background terminals. Running ones come first, and one that has no process left folds to a line.
import { $, add, addButton, follow, get, post, setText } from "./page.js?token={token}";

function addPane(id) {
  const pane = Object.assign(add($("terminals"), "details", "terminal running"), { id, open: true });
  const summary = add(pane, "summary");
  addButton(summary, "Stop", () => post("/terminals/stop", "The terminal was not stopped.", { id }));
  addButton(summary, "Kill", () => post("/terminals/kill", "The terminal was not killed.", { id }));
  addButton(summary, "Remove", () => post("/terminals/remove", "It was not removed.", { id }));
  add(summary, "h3");
  const screen = add(pane, "pre");
  pane.ontoggle = () => screen.scrollTo(0, screen.scrollHeight);
  return pane;
}

function state({ alive, exit_code, signal }) {
  if (!alive) return signal ? "stopped" : `exit code ${exit_code}`;
  if (signal) return signal === "SIGKILL" ? "still running after Kill" : "stopping";
  return exit_code === null ? "running" : `exit code ${exit_code}, left processes running`;
}

function showButtons(pane, { alive, signal }) {
  const [stop, kill, remove] = pane.querySelectorAll("button");
  stop.hidden = !alive;
  stop.disabled = signal !== null; // It keeps its place, so that a second press does not land on Kill.
  kill.hidden = !alive || signal !== "SIGTERM";
  remove.hidden = alive && signal !== "SIGKILL"; // No signal reaches a daemon, so it may never end.
}

export async function refreshTerminals() {
  const terminals = await get("/terminals");
  for (const pane of [...$("terminals").children]) {
    if (!terminals.some(({ id }) => id === pane.id)) pane.remove();
  }
  terminals.forEach((terminal, index) => {
    const { id, name, command, alive, output } = terminal;
    const pane = $(id) ?? addPane(id);
    if (!alive && pane.classList.replace("running", "finished")) pane.open = false;
    pane.style.order = (alive ? 0 : terminals.length) - index; // The newest first, in either group.
    showButtons(pane, terminal);
    const [title, screen] = [pane.querySelector("h3"), pane.querySelector("pre")];
    const label = (name || command).replace(/^(.{60}).+/s, "$1…");
    setText(title, `${label} · ${state(terminal)}`);
    title.title = command;
    if (screen.textContent !== output) follow(screen);
    setText(screen, output);
  });
}
