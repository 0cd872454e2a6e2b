// What the panes share. Text from the model, a file or a command enters the page as text, never as markup.
export const $ = (id) => document.getElementById(id);

const token = new URLSearchParams(location.search).get("token");
const url = (route, query) => `${route}?${new URLSearchParams({ token, ...query })}`;
export const get = async (route, query) => (await fetch(url(route, query))).json();

// Resolves to whether it worked. A failure is told beside the message box, which is always in view.
export async function post(route, failure, { body, ...query } = {}) {
  const response = await fetch(url(route, query), { method: "POST", body }).catch(() => null);
  const reason = response ? await response.text() : "Is the workbench still running?";
  follow($("chat")); // The alert takes its room from the conversation.
  $("alert").textContent = response?.ok ? "" : `${failure} ${reason}`;
  return response?.ok;
}

export function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// For a button that gives its place to another when pressed, which the rest of a double click would hit.
export function addButton(parent, text, action) {
  const button = add(parent, "button", "", text);
  button.onclick = (event) => event.detail > 1 || action();
  return button;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a selection would be lost.
}

// Call it before changing a pane, to keep its end in view unless the reader has scrolled away from it.
// Measuring forces a layout, so that is done once a frame, however many changes the frame holds.
const measured = new Set();
export function follow(pane) {
  if (measured.has(pane)) return;
  measured.add(pane);
  const top = pane.scrollTop;
  const atEnd = pane.scrollHeight - top - pane.clientHeight < 40;
  requestAnimationFrame(() => {
    measured.delete(pane);
    if (atEnd && pane.scrollTop >= top) pane.scrollTop = pane.scrollHeight;
  });
}
