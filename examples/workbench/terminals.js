// The background terminals. Running ones come first, and one that has finished folds to a line.
import { $, add, follow, get, post, setText } from "./page.js?token={token}";

function addPane(id) {
  const pane = Object.assign(add($("terminals"), "details", "terminal running"), { id, open: true });
  const summary = add(pane, "summary");
  const button = add(summary, "button", "", "Stop");
  add(summary, "h3");
  const screen = add(pane, "pre");
  pane.ontoggle = () => screen.scrollTo(0, screen.scrollHeight);
  button.onclick = () => {
    if (!pane.classList.contains("running")) return post("/terminals/remove", "It was not removed.", { id });
    button.textContent = "Kill"; // For a program that ignores the first request.
    return post("/terminals/stop", "The terminal was not stopped.", { id });
  };
  return pane;
}

export async function refreshTerminals() {
  const terminals = await get("/terminals");
  for (const pane of [...$("terminals").children]) {
    if (!terminals.some(({ id }) => id === pane.id)) pane.remove();
  }
  terminals.forEach(({ id, name, command, exit_code, output }, index) => {
    const pane = $(id) ?? addPane(id);
    const running = exit_code === null;
    if (!running && pane.classList.replace("running", "finished")) {
      pane.open = false;
      pane.querySelector("button").textContent = "Remove";
    }
    pane.style.order = (running ? 0 : terminals.length) - index; // The newest first, in either group.
    const [title, screen] = [pane.querySelector("h3"), pane.querySelector("pre")];
    const label = (name || command).replace(/^(.{60}).+/s, "$1…");
    setText(title, `${label} · ${running ? "running" : `exit code ${exit_code}`}`);
    title.title = command;
    if (screen.textContent !== output) follow(screen);
    setText(screen, output);
  });
}
