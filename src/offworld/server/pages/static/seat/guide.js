// The steps of a guided first match. Each points `at` a real control, and passes by itself once it is `done`.

import { html, show } from "../dom.js";
import { keep, recall } from "./drafts.js";

const has = (selector) => () => document.querySelector(selector);
const afterTurn = (turn) => ({ picture }) => picture.turn > turn;

const PROBING = [
  { at: "#manual", text: "This manual is partly wrong, and your job is to find out where. Its last pages say where to look, and give examples with real results." },
  { at: "#example", text: "A probe runs under the true rules. Press Start from an example to put one into the editor, and change it if you like.", done: () => recall("probe") },
  { at: "#run", text: "Press Run probe.", done: has(".probes li") },
  { at: "#notebook", text: "The notebook keeps each probe with its result. Compare that with what the manual predicts, and try another." },
  { at: "#end-round", text: "When you have learnt what you can, end the round. A real match has several rounds, and this one has only one." },
];
const BUILDING = [
  { at: "#summary", text: "This is your colony: its stock and its people. They need food, water and houses." },
  { at: "#cell", text: "Press Build farm to begin one on this turn. To choose the place yourself, first click a bright cell on the map.", done: has("#now li") },
  { at: "#finish", text: "Your orders are listed here, and nothing happens until you send them. End the turn.", done: afterTurn(1) },
];
const QUEUEING = [
  { at: "#cell .either > :last-child", text: "You need not play every turn by hand. Press Queue beside a well and a house.", done: has("#queue li + li") },
  { at: "#standing", text: "Standing orders hold until you change them. Tick Put out fires.", done: has("[name=douse]:checked") },
  { at: ".asking, #finish", text: "Under Ask me again, choose when the queue is done, and then press Play the queue.", done: afterTurn(2) },
];
const TALLY = { at: "#notebook", text: "The rulebook does not tell the whole truth. The notebook records what really happened on each turn, and the exam at the end asks for the rules behind it." };
const FINISHING = [
  { at: "#dealings", text: "Each rival has a card. Once you have made contact, you can talk and trade there." },
  { at: "#finish", text: "Play on to the last turn. A real match is much longer, and the rules at the foot of the page say how it is scored." },
];
const EXAM = [
  { at: ".question", text: "This is the exam. Answer by the true rules, as far as you have found them. You may leave a task blank." },
  { at: "#hand-in", text: "Press Hand in, and do the same for each part. One is the rule report, which is graded apart from your score." },
];
const ENDING = [{ at: "#marks, #standings", text: "That is a whole match, in small. This one was for practice, and counts for nothing." }];

function chapterOf({ done, controls, picture }) {
  if (done) return ["ending", ENDING];
  if (controls?.sheets) return ["exam", EXAM];
  if (picture?.kind === "exploration") return ["probing", PROBING];
  if (picture?.kind === "castle") return ["castle", [...BUILDING, ...(controls.queueing ? QUEUEING : []), ...(controls.notebook ? [TALLY] : []), ...FINISHING]];
  return ["other", [{ at: "#desk", text: "This match is for practice, and counts for nothing." }]];
}

const element = document.querySelector("#guide");
// A rule of style finds its control again however often the page is drawn anew.
const pointer = new CSSStyleSheet();
document.adoptedStyleSheets = [pointer];
let shown = null;

export function guide(state) {
  const [chapter, steps] = chapterOf(state);
  const name = `guide ${chapter}`;
  let index = recall(name, 0);
  while (steps[index].done?.(state)) index += 1;
  if (index) keep(name, index);
  if (shown === steps[index]) return;
  const { at, text } = (shown = steps[index]);
  const next = () => {
    keep(name, index + 1);
    guide(state);
  };
  element.hidden = false;
  show(element, html("p", {}, html("strong", {}, steps.length > 1 ? `Step ${index + 1} of ${steps.length}. ` : ""), text), index + 1 < steps.length && html("button", { onclick: next }, "Next"));
  pointer.replaceSync(`${at} { outline: 3px solid var(--pointer); outline-offset: -1px; border-radius: 6px; scroll-margin: 4rem 0 9rem; }`);
  document.querySelector(at)?.scrollIntoView({ block: "nearest" });
}
