// Connects the panes and the buttons to the server, which puts the token into each import.
import { show, showOutput } from "./chat.js?token={token}";
import { refreshFile } from "./file.js?token={token}";
import { $, follow, get, post, setText } from "./page.js?token={token}";
import { refreshTerminals } from "./terminals.js?token={token}";

let busy = false;
let seen = 0; // The number of the last event that is shown.

async function refreshChat() {
  const news = await get("/events", { after: seen }).catch(() => null);
  seen = news?.last ?? seen;
  for (const event of news?.events ?? []) {
    follow($("chat"));
    show[event.type]?.(event);
    busy = { prompt: true, wake: true, idle: false, cleared: false }[event.type] ?? busy;
  }
  if (news) showOutput(news.output);
  setText($("status"), !news ? "disconnected" : busy ? "working" : "ready");
  $("stop").disabled = !busy;
}

// The page asks again and again, and holds no stream open. A browser has six connections to a server for
// all its tabs, so six streams would leave none for Send and Stop.
async function poll(refresh, milliseconds) {
  try {
    if (!document.hidden) await refresh();
  } finally {
    setTimeout(poll, milliseconds, refresh, milliseconds);
  }
}
poll(refreshChat, 100);
poll(() => Promise.allSettled([refreshFile(), refreshTerminals()]), 400);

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

// Each tab keeps its own draft through a reload.
try {
  $("prompt").value ||= sessionStorage.getItem("draft") ?? "";
  sessionStorage.removeItem("draft"); // Or it would stand in for a later one that is too long to store.
  window.onpagehide = () => sessionStorage.setItem("draft", $("prompt").value);
} catch {
  // The browser's settings forbid storage. All else works without it.
}
