// A question that has to be answered before something is done for good.

import { html } from "../dom.js";

/** Gives the chosen one of `answers`, or "". Going back has the focus, so that a stray key changes nothing. */
export function ask(question, ...answers) {
  const buttons = answers.map((answer, index) => html("button", { value: answer, class: !index && "primary" }, answer));
  const form = html("form", { method: "dialog", class: "buttons" }, html("button", { value: "", autofocus: true }, "Go back"), buttons);
  const dialog = html("dialog", { "aria-labelledby": "question" }, html("p", { id: "question" }, question), form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue))).finally(() => dialog.remove());
}

/** For when the move that a question was about has passed. */
export const withdrawQuestion = () => document.querySelector("dialog")?.close("");
