// The operator's forms: copy buttons, confirmations, and a list that keeps itself up to date.

import { poll, request } from "./contact.js";

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy == null) return;
  const text = button.closest(".copyable").querySelector("pre");
  getSelection().selectAllChildren(text);
  // Only a secure page has a clipboard. Elsewhere the text is left selected.
  await navigator.clipboard?.writeText(text.textContent).then(() => (button.textContent = "Copied"), () => {});
});

const world = document.querySelector("select[name=world]");
function showOptions() {
  for (const options of document.querySelectorAll("[data-world]")) options.hidden = options.dataset.world !== world.value;
}
world?.addEventListener("change", showOptions);
showOptions();

const controls = (list) => [...list.querySelectorAll("a, button, input")];
const identity = (control) => control.cloneNode().outerHTML + control.textContent;

/** `data-refresh` may name the page to take the list from. Ticks and the focus stay where they were. */
async function refresh() {
  const list = document.querySelector("[data-refresh]");
  const { text } = await request(list.dataset.refresh || location.href, { "Offworld-Shown": list.dataset.version ?? "" });
  const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(list.id);
  if (!fresh || fresh.isEqualNode(list)) return;
  const ticked = new Set(controls(list).filter((each) => each.checked).map(identity));
  const focused = list.contains(document.activeElement) && identity(document.activeElement);
  list.replaceWith(fresh);
  for (const each of controls(fresh)) {
    if (ticked.has(identity(each))) each.checked = true;
    if (identity(each) === focused) each.focus({ preventScroll: true });
  }
}

if (document.querySelector("[data-refresh]")) poll(2, refresh);
