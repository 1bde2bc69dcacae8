// The operator's forms: copy buttons, confirmations, and a list that keeps itself up to date.

import { sleep } from "./dom.js";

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

for (let list; (list = document.querySelector("[data-refresh]")); ) {
  await sleep(2);
  const response = await fetch("/tables").catch(() => null);
  const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html").getElementById(list.id);
  if (fresh && !fresh.isEqualNode(list)) list.replaceWith(fresh);
}
