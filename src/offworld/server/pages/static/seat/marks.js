// How a person's exam went. The server decides how much of it may be told.

import { card, hint, html } from "../dom.js";

const mark = (right, text) => html("span", { class: `mark ${right ? "right" : "wrong"}` }, `${right ? "\u2713" : "\u2717"} ${text}`);

function rule({ id, altered, description }, { found, accused }) {
  const verdict = found.includes(id) ? mark(true, "found") : accused.includes(id) ? mark(false, "wrongly accused") : altered && mark(false, "missed");
  return html("li", {}, html("strong", {}, id), " ", verdict, html("pre", { class: altered ? "prose" : "prose hint" }, description));
}

function task({ id, statement, reference, answers: [{ right, reason, text }] }) {
  return html(
    "details",
    { class: "task" },
    html("summary", {}, mark(right, id), !right && ` ${reason}`),
    html("pre", { class: "prose" }, statement),
    text && [hint("Your answer"), html("pre", {}, text)],
    hint("A right answer"),
    html("pre", {}, reference),
  );
}

export function marks({ marks: { totals, targets, exams }, withheld }, title) {
  const { tasks, right, unanswered, altered, found, accused } = totals;
  const lacking = withheld
    ? "This seed is private, so its true rules and the mark of each task are not shown."
    : "The true rules and the mark of each task appear here once everyone at the table has finished.";
  return html(
    "div",
    { id: "marks" },
    card(
      `${title} ${((100 * right) / tasks).toFixed(1)} of 100`,
      html("p", {}, `Tasks: ${right} of ${tasks} right, ${tasks - right - unanswered} wrong and ${unanswered} unanswered.`),
      html("p", {}, `Rule report, which is graded apart: ${found} of ${altered} hidden rules found, and ${accused} wrongly accused.`),
      exams ? html("div", { class: "pair" }, html("div", {}, html("h3", {}, "Tasks"), exams[0].tasks.map(task)), html("div", {}, html("h3", {}, "The true rules"), html("ul", { class: "truths" }, targets.map((each) => rule(each, exams[0].report))))) : hint(lacking),
    ),
  );
}
