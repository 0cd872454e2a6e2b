// The conversation: one function for each type of event that the agent reports.
import { showFile } from "./file.js?token={token}";
import { $, add, addButton, follow, post, setText } from "./page.js?token={token}";

const LINE_COLOURS = { "-": "removed", "+": "added" };
let stream; // The reply or reasoning that is being written.
let call; // The one whose result comes next, as calls run one at a time.

function addCard(title) {
  const card = add($("chat"), "details", "card running");
  const summary = add(card, "summary");
  const badge = add(summary, "span", "badge", "running");
  const [first, ...diff] = title.split("\n");
  add(summary, "span", "title", first);
  for (const line of diff) add(summary, "div", LINE_COLOURS[line[0]], line);
  // Outside the card, so that it shows while the card is folded.
  const live = add($("chat"), "pre", "output live");
  const finish = (state, label, output) => {
    card.className = `card ${state}`;
    badge.textContent = label;
    live.remove();
    return output && add(card, "pre", "output", output);
  };
  return { card, summary, live, finish };
}

// The state of a card, and the words that say it without colour.
function outcome({ code, is_error, exit_code, terminal_id }, action) {
  if (code === "cancelled") return ["cancelled", "cancelled"];
  if (is_error) return ["failed", code.replaceAll("_", " ")];
  if (exit_code) return [action === "terminal_signal" ? "done" : "failed", `exit code ${exit_code}`];
  return ["done", terminal_id && exit_code === null ? "in the background" : "done"];
}

// The element that streamed pieces go into. A terminal's card that comes meanwhile does not split it.
function streaming(className, make) {
  if (stream?.className !== className) stream = make();
  return stream;
}

export function showOutput(text) {
  if (!call?.live.isConnected || !text || text === call.live.textContent) return;
  follow($("chat"));
  follow(call.live);
  setText(call.live, text);
}

export const show = {
  prompt: ({ text }) => add($("chat"), "p", "prompt", text),
  wake: ({ text }) => add($("chat"), "p", "notice", text),
  notice: ({ text }) => add($("chat"), "p", "notice", text),
  error: ({ text }) => add($("chat"), "p", "error", text),
  text: ({ text }) => streaming("reply", () => add($("chat"), "p", "reply")).append(text),

  reasoning({ text }) {
    const make = () => {
      const details = add($("chat"), "details", "reasoning");
      add(details, "summary", "", "Reasoning");
      add(details, "p");
      return details;
    };
    streaming("reasoning", make).lastElementChild.append(text);
  },

  call({ text, arguments: given }) {
    stream = null;
    call = { ...addCard(text), action: given?.action };
    // The summary is folded and cut, so the open card gives in full whatever the summary lacks.
    const list = add(call.card, "dl");
    for (const [key, value] of Object.entries(typeof given === "object" && given ? given : { given })) {
      const whole = typeof value === "string" ? value : JSON.stringify(value);
      if (typeof value === "string" && text.includes(whole)) continue;
      add(list, "dt", "", key);
      add(add(list, "dd"), "pre", "", whole);
    }
  },

  result(result) {
    const [state, label] = outcome(result, call.action);
    const output = call.finish(state, label, result.text);
    call.card.open ||= state !== "done";
    if (state === "cancelled") output.scrollTop = output.scrollHeight; // Where the reader was.
    if (!result.path) return;
    call.summary.onclick = () => showFile(result.path, result.line);
    showFile(result.path, result.line);
  },

  exit({ name, command, exit_code, output, alive, by_user }) {
    const { card, finish } = addCard(`[terminal] ${name || command.split("\n")[0].slice(0, 100)}`);
    const left = alive ? ", left processes running" : "";
    if (by_user) finish("cancelled", "stopped", output);
    else finish(exit_code ? "failed" : "done", `exit code ${exit_code}${left}`, output);
    card.ontoggle = () => card.lastElementChild.scrollTo(0, card.lastElementChild.scrollHeight);
  },

  waiting({ messages }) {
    $("waiting").replaceChildren();
    for (const { id, text, held } of messages) {
      const row = add($("waiting"), "li");
      add(row, "span", "badge", held ? "not sent" : "waiting");
      add(row, "span", "text", text).title = text;
      if (held) addButton(row, "Send now", () => post("/release", "It was not sent.", { id }));
      addButton(row, "Remove", () => post("/withdraw", "It was not removed.", { id }));
    }
  },

  idle() {
    stream = null;
  },

  cleared() {
    $("chat").replaceChildren();
    $("waiting").replaceChildren();
  },
};
