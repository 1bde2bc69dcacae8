// An exam: one sheet at a time, with the inputs that the server names for each task.

import { card, hint, html } from "../dom.js";
import { ask } from "./asking.js";
import { call } from "./connection.js";
import { forget, keep, leaveReady, recall } from "./drafts.js";
import { editor } from "./editor.js";

const LONG_LINES = 40;

const draftOf = (task) => recall(`answer ${task.id}`, {});
const filledIn = (task) => task.fields.map((field, index) => [field, draftOf(task)[index]]).filter(([, value]) => value === true || value?.trim());
const isPartial = (task) => task.whole && filledIn(task).length > 0 && filledIn(task).length < task.fields.length;
const spanOf = ({ tasks }) => (tasks.length > 1 ? `${tasks[0].id} ${tasks.length > 2 ? "to" : "and"} ${tasks.at(-1).id}` : tasks[0].id);
const titleOf = (sheet) => (sheet.id === "rules" ? "the rule report" : `${sheet.tasks.length > 1 ? "tasks" : "task"} ${spanOf(sheet)}`);

/** The answer in the form that a model would write. It is empty if there is none. */
function textOf(task) {
  if (draftOf(task).instead) return task.instead[1];
  const parts = filledIn(task).map(([{ prefix }, value]) => prefix + (value === true ? "" : value));
  return parts.length && !isPartial(task) ? task.opening + parts.join(task.joint) : "";
}

const isBegun = (sheet) => sheet.tasks.some(textOf);

function handingIn({ id, labelled, tasks }) {
  const entry = (task) => `${task.id}:${textOf(task).includes("\n") ? "\n" : " "}${textOf(task) || "pass"}`;
  return { tool: "answer", arguments: { task: id, text: labelled ? tasks.map(entry).join("\n") : textOf(tasks[0]) } };
}

function input(task, { kind, label, options }, name, onChange, onSubmit) {
  const value = draftOf(task)[name];
  const set = (given) => {
    keep(`answer ${task.id}`, { ...draftOf(task), [name]: given });
    onChange();
  };
  if (kind === "code") return html("div", { class: "written" }, html("span", { class: "hint" }, label), editor(label, value ?? "", set, onSubmit).element);
  if (kind === "box") return html("label", { class: "box" }, html("input", { type: "checkbox", checked: value, onchange: ({ target }) => set(target.checked) }), label);
  if (kind === "choice") {
    const radio = ([key, words]) => html("label", { class: "box" }, html("input", { type: "radio", name: `${task.id} ${name}`, checked: key === value, onchange: () => set(key) }), words);
    return html("fieldset", { class: "written" }, html("legend", {}, label), options.map(radio));
  }
  const typed = kind === "number" ? { type: "number", step: 1 } : { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  return html("label", { class: kind }, html("span", {}, label), html("input", { ...typed, value, oninput: ({ target }) => set(target.value) }));
}

/** A line that wraps is indented, so that it is not taken for two. A long text scrolls, to keep the inputs in reach. */
function statement(text) {
  const lines = text.split("\n").filter((line) => line !== "```");
  const isLong = lines.length > LONG_LINES;
  return html("div", { class: isLong ? "asked long" : "asked", tabindex: isLong && 0 }, lines.map((line) => html("div", {}, line || " ")));
}

function question(task, labelled, onChange, onSubmit) {
  const inputs = html("div", { class: "inputs", hidden: draftOf(task).instead }, task.fields.map((field, index) => input(task, field, index, onChange, onSubmit)));
  const onInstead = () => {
    inputs.hidden = draftOf(task).instead;
    onChange();
  };
  return html(
    "section",
    { class: "question", "aria-label": task.id },
    labelled && html("h3", {}, task.id),
    statement(task.statement),
    task.instead && input(task, { kind: "box", label: task.instead[0] }, "instead", onInstead),
    inputs,
  );
}

/** `redraw` is called when another sheet is chosen. */
export function exam({ controls: { sheets, left }, deadline }, redraw) {
  const sheet = sheets.find(({ id }) => id === recall("sheet")) ?? sheets[0];
  const onChange = () => deadline && leaveReady(Object.fromEntries(sheets.filter(isBegun).map((each) => [each.id, handingIn(each)])));

  async function handIn() {
    if (![...questions.querySelectorAll("input")].every((field) => field.reportValidity())) return;
    const named = (tasks) => tasks.map(({ id }) => id).join(", ");
    const [partial, blank] = [sheet.tasks.filter(isPartial), sheet.tasks.filter((task) => !textOf(task))];
    const warnings = [
      partial.length > 0 && `Only partly filled in, which counts as no answer: ${named(partial)}.`,
      blank.length > 0 && (blank.length === sheet.tasks.length ? "You have given no answer." : `You have given no answer to ${named(blank)}.`),
    ];
    if (!(await ask([`Hand in ${titleOf(sheet)} for good?`, ...warnings].filter(Boolean).join(" "), "Hand in for good"))) return;
    const { tool, arguments: values } = handingIn(sheet);
    if (await call(tool, values)) for (const task of sheet.tasks) forget(`answer ${task.id}`);
  }

  const questions = html("div", {}, sheet.tasks.map((task) => question(task, sheet.labelled, onChange, handIn)));
  const choose = (id) => () => {
    keep("sheet", id);
    redraw();
  };
  const tabs = sheets.map((each) => html("button", { "aria-pressed": `${each === sheet}`, onclick: choose(each.id) }, spanOf(each)));
  return card(
    `Exam: ${titleOf(sheet)}`,
    hint(left > 1 ? `There are ${left} parts still to hand in, with this one.` : "This is the last part."),
    sheets.length > 1 && html("div", { class: "buttons" }, tabs),
    questions,
    html("div", { class: "buttons" }, html("button", { class: "primary", id: "hand-in", onclick: handIn }, "Hand in")),
    hint("Leave blank what you cannot answer. An answer that can be read is final, and your marks come at the end."),
    deadline && hint(`When the clock runs out, what you have written for ${titleOf(sheets[0])} is handed in.`),
  );
}
