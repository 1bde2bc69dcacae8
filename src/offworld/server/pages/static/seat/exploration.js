// A person's desk in an alien world: an editor for probes, then the exam, with the notebook and the manual beside both.

import { card, hint, html, show } from "../dom.js";
import { ask, withdrawQuestion } from "./asking.js";
import { call } from "./connection.js";
import { keep, leaveReady, recall } from "./drafts.js";
import { editor } from "./editor.js";
import { exam } from "./exam.js";
import { manual } from "./manual.js";
import { marks } from "./marks.js";

export const hasManual = true;

function notes({ controls, picture }) {
  if (controls?.notebook) return html("pre", { class: "prose" }, controls.notebook.join("\n\n"));
  const entries = picture.rounds.flatMap((probes, index) => probes.map((each) => ({ ...each, round: index + 1 })));
  const entry = ({ probe, result, round }, index) => html("li", {}, hint(`Probe ${index + 1}, round ${round}`), html("pre", {}, probe), html("pre", { class: "result" }, result));
  return entries.length ? html("ol", { class: "probes" }, entries.map(entry).reverse()) : hint("Your probes and their results appear here.");
}

/** Its editor stays on the page from one probe to the next, with the cursor and what can be undone. */
function roundCard(now) {
  const probing = () => ({ tool: "probe", arguments: { number: now().controls.number, text: recall("probe", "") } });
  const run = () => recall("probe", "").trim() && call("probe", probing().arguments);
  const onChange = (text) => {
    keep("probe", text);
    if (now().deadline) leaveReady(text.trim() ? { [now().controls.move]: probing() } : null);
  };
  const probe = editor("Probe", recall("probe", ""), onChange, run);
  const [heading, above, buttons] = [html("h2"), html("div"), html("div", { class: "buttons" })];

  function draw({ round, rounds, number, probes_left, budget, more_to_show, told, example }, deadline) {
    const isLast = round === rounds;
    const end = async () => {
      const losses = [probes_left > 0 && `Unused probes are lost: you have ${probes_left}.`, isLast && "It is the last round, and you cannot probe after it."].filter(Boolean);
      if (!losses.length || (await ask(["End this round?", ...losses].join(" "), "End it"))) call("end_round", { round });
    };
    const keys = "Ctrl+Enter runs a probe. Tab indents, and Escape then Tab leaves the editor.";
    const late = deadline ? " When the clock runs out, a probe that you have changed is run, or else the round ends." : "";
    show(heading, told ? "Exploring is over" : `Round ${round} of ${rounds}${isLast ? ": the last round" : ""}`);
    show(above, probes_left ? [html("p", {}, `Probes left in this round: ${probes_left}. ${budget}`), hint(keys + late)] : hint(`There is no probe to make now. Study the ${told ? "true rules" : "notebook"}, then go on.`));
    probe.element.hidden = !probes_left;
    show(
      buttons,
      probes_left > 0 && html("button", { class: "primary", id: "run", onclick: run }, "Run probe"),
      probes_left > 0 && number === 1 && html("button", { id: "example", onclick: () => probe.write(example) }, "Start from an example"),
      more_to_show
        ? html("button", { onclick: () => call("probe", { number, text: "next" }) }, "Show more probes")
        : html("button", { id: "end-round", onclick: end }, told ? "Go to the exam" : isLast ? "End the last round" : "End round"),
    );
  }
  return { element: html("section", { class: "card", id: "round" }, heading, above, probe.element, buttons), draw };
}

export function desk(root) {
  const fold = (id, title, body) => html("details", { class: "card", id, open: true }, html("summary", {}, title), body);
  const [work, notebook, book, truth] = [html("div", { class: "stack" }), html("div", { tabindex: 0 }), html("div"), html("pre", { class: "prose", tabindex: 0 })];
  const folds = { told: fold("told", "The true rules, which override the manual", truth), notebook: fold("notebook", "Notebook", notebook), manual: fold("manual", "Manual", book) };
  const side = html("div", { class: "stack beside" }, Object.values(folds));
  show(root, html("div", { class: "split even" }, work, side));
  let state, round;

  const drawExam = () => show(work, exam(state, drawExam));
  const owed = (controls) => controls?.sheets?.map(({ id }) => id).join();

  return (fresh) => {
    const before = state;
    const { controls, done } = (state = fresh);
    if (!before) show(book, manual(state));
    if (before?.controls?.move !== controls?.move) withdrawQuestion();
    folds.told.hidden = !controls?.told;
    show(truth, controls?.told);
    show(notebook, notes(state));
    if (done) {
      show(root, marks(state), folds.notebook);
      scrollTo(0, 0);
    } else if (!controls.sheets) {
      round ??= roundCard(() => state);
      // A result is read right under the probe that gave it.
      if (!round.element.isConnected) show(work, round.element, folds.notebook);
      round.draw(controls, state.deadline);
    } else if (owed(controls) !== owed(before?.controls)) {
      folds.told.after(folds.notebook);
      drawExam();
      scrollTo(0, 0);
    }
  };
}
