// How a person's exam went. The server decides how much of it may be told.

import { card, hint, html } from "../dom.js";

const mark = (right, text) => html("span", { class: `mark ${right ? "right" : "wrong"}` }, `${right ? "\u2713" : "\u2717"} ${text}`);

function rule({ id, altered, description }, { found, accused }) {
  const verdict = found.includes(id) ? mark(true, "found") : accused.includes(id) ? mark(false, "wrongly accused") : altered && mark(false, "missed");
  return html("li", {}, html("strong", {}, id), " ", verdict, html("pre", { class: altered ? "prose" : "prose hint" }, description));
}

function task({ id, statement, reference, answers: [{ right, reason, text }] }, isGivenUp) {
  return html(
    "details",
    { class: "task" },
    html("summary", {}, mark(right, id), !right && ` ${isGivenUp ? "no answer" : reason}`),
    html("pre", { class: "prose" }, statement),
    !isGivenUp && [hint("Your answer"), html("pre", {}, text)],
    hint("A right answer"),
    html("pre", {}, reference),
  );
}

function inFull({ targets, exams: [{ tasks, report }], given_up, told }) {
  const whole = told && html("details", {}, html("summary", {}, "The same, with the notation explained"), html("pre", { class: "prose" }, told));
  return html(
    "div",
    { class: "pair" },
    html("div", {}, html("h3", {}, "The true rules"), html("ul", { class: "truths" }, targets.map((each) => rule(each, report))), whole),
    html("div", {}, html("h3", {}, "Tasks"), tasks.map((each) => task(each, given_up.includes(each.id)))),
  );
}

/** `score` is that of a match which is scored apart from its exam. */
export function marks({ marks: given, withheld }, score) {
  const { tasks, right, unanswered, altered, found, accused } = given.totals;
  const percent = `${((100 * right) / tasks).toFixed(1)} of 100`;
  const lacking = withheld
    ? "This seed is private, so its true rules and the mark of each task are not shown."
    : "The true rules and the mark of each task appear here once everyone at the table has finished.";
  return html(
    "div",
    { id: "marks" },
    card(
      `Match over. Your score is ${score ?? percent}`,
      score != null && html("p", {}, `Your score in the exam, which is graded apart, is ${percent}.`),
      html("p", {}, `Tasks: ${right} of ${tasks} right, ${tasks - right - unanswered} wrong and ${unanswered} unanswered.`),
      html("p", {}, `Rule report, which adds nothing to the score: ${found} of ${altered} hidden rules found, and ${accused} wrongly accused.`),
      given.exams ? inFull(given) : hint(lacking),
    ),
  );
}
