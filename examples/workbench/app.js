// Connects the panes and the buttons to the server, which puts the token into each import.
import { show } from "./chat.js?token={token}";
import { refreshFile } from "./file.js?token={token}";
import { $, follow, post, setText, url } from "./page.js?token={token}";
import { refreshTerminals } from "./terminals.js?token={token}";

let busy = false;

const events = new EventSource(url("/events")); // It reconnects by itself, and says what it saw last.
function showStatus() {
  const connected = events.readyState === EventSource.OPEN;
  setText($("status"), !connected ? "disconnected" : busy ? "working" : "ready");
  $("stop").disabled = !busy;
}
events.onopen = events.onerror = showStatus;
events.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  follow($("chat"));
  show[event.type]?.(event);
  busy = { prompt: true, wake: true, idle: false, cleared: false }[event.type] ?? busy;
  showStatus();
};

async function refresh() {
  if (!document.hidden) await Promise.allSettled([refreshFile(), refreshTerminals()]);
  setTimeout(refresh, 400);
}
refresh();

$("form").onsubmit = async (event) => {
  event.preventDefault();
  const body = $("prompt").value;
  if (!body.trim()) return;
  $("prompt").value = "";
  if (await post("/prompt", "The message was not sent.", { body })) {
    $("chat").scrollTop = $("chat").scrollHeight;
  } else {
    $("prompt").value = [body, $("prompt").value].filter(Boolean).join("\n");
  }
};
$("prompt").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("form").requestSubmit();
};
$("stop").onclick = () => post("/cancel", "The agent was not stopped.");
$("new").onclick = async () => {
  await post("/new", "No new chat was started.");
  $("prompt").focus();
};
