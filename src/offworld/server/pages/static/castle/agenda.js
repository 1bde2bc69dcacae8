// A person's controls for the turns ahead: the queue, when to be asked again, the standing orders and the jobs.

import { hint, html, words } from "../dom.js";
import { amounts, goods } from "./forms.js";
import { queuedText } from "./panels.js";

/** The list with one item moved a place forward. */
const raised = (list, index) => list.toSpliced(index - 1, 2, list[index], list[index - 1]);

export const smallButton = (label, text, onclick, disabled = false) => html("button", { type: "button", class: "small", "aria-label": label, title: label, disabled, onclick }, text);

export function queue(orders, turns) {
  const list = orders.draft.queue;
  const item = (queued, index) => {
    const text = queuedText(queued.action);
    const oninput = ({ target }) => {
      queued.from_turn = Number(target.value);
      orders.note({});
    };
    const from = { type: "number", min: orders.turn, max: turns, value: queued.from_turn >= orders.turn && queued.from_turn, placeholder: "now" };
    return html(
      "li",
      {},
      html("span", {}, text, queued.objection && html("small", { class: "refused" }, ` (for now, ${queued.objection})`)),
      html("label", { class: "hint" }, "from turn ", html("input", { ...from, "aria-label": `From turn: ${text}`, oninput })),
      smallButton(`Move up: ${text}`, "\u2191", () => orders.change({ queue: raised(list, index) }), !index),
      smallButton(`Remove from the queue: ${text}`, "\u00d7", () => orders.change({ queue: list.toSpliced(index, 1) })),
    );
  };
  const how = "Spare actions play the queue from the top, turn after turn. An order that you cannot pay for yet holds up the rest.";
  return [html("h3", {}, `Queue: ${list.length} of ${orders.controls.queueing.longest_queue}`), list.length ? html("ol", { class: "orders", id: "queue" }, list.map(item)) : hint(how)];
}

/** `onChange` is called after each change, and must leave these fields as they are. */
export function waiting(orders, turns, onChange) {
  const choose = (ask, changes = {}) => {
    radios[ask].checked = true;
    turn.required = ask === "until";
    orders.note({ ask, ...changes });
    onChange();
  };
  const radio = (ask, disabled) => html("input", { type: "radio", name: "ask", checked: orders.ask === ask, disabled, onchange: () => choose(ask) });
  const radios = { next: radio("next"), done: radio("done", !orders.draft.queue.length), until: radio("until") };
  const turn = html("input", {
    type: "number",
    min: orders.turn + 1,
    max: turns + 1,
    value: orders.draft.until,
    required: orders.ask === "until",
    "aria-label": "Turn to be asked on",
    oninput: () => choose("until", { until: turn.value && Number(turn.value) }),
  });
  return [
    html("h3", {}, "Ask me again"),
    html(
      "div",
      { class: "asking" },
      html("label", {}, radios.next, "next turn"),
      html("label", { title: `After ${orders.controls.queueing.longest_wait} turns at most` }, radios.done, "when the queue is done"),
      html("span", {}, html("label", {}, radios.until, "on turn"), turn),
    ),
    hint("You are asked sooner if something needs you, such as a fire, a shortage or raiders."),
  ];
}

export function standingOrders(orders) {
  const { standing } = orders.draft;
  const box = (name, text) => html("label", {}, html("input", { type: "checkbox", name, checked: standing[name] }), text);
  const option = (resource) => html("option", { selected: resource === standing.gather }, resource);
  const oninput = () => {
    const values = Object.fromEntries(new FormData(form));
    orders.note({ standing: { douse: "douse" in values, repair: "repair" in values, gather: values.gather, keep: goods(values, "keep"), quiet: "quiet" in values } });
  };
  const form = html(
    "form",
    { class: "standing", oninput },
    box("douse", "Put out fires"),
    box("repair", "Repair damage"),
    box("quiet", "Do not ask me early for a rival's message or offer"),
    html("label", {}, "With spare actions, gather", html("select", { name: "gather" }, orders.controls.queueing.gatherable.map(option))),
    amounts("keep", "Stock that the queue and repairs leave alone", { values: standing.keep }),
  );
  return form;
}

/** A change becomes an order of this turn, which takes the place of any earlier change. */
export function jobs(orders, staffing) {
  const ordered = orders.list.find(({ action }) => action.kind === "set_jobs");
  const others = orders.list.filter((order) => order !== ordered);
  const kinds = (paused) => staffing.filter((job) => job.paused === paused).map(({ kind }) => kind);
  const { first, paused } = ordered?.action ?? { first: kinds(false), paused: kinds(true) };
  const setting = (first, paused) => ({ kind: "set_jobs", first, paused });
  const set = (action) => orders.change({ list: [...others, { label: queuedText(action), action, cost: {} }] });
  const without = (list, kind) => list.filter((other) => other !== kind);
  const row = (kind, index) => {
    const { posts, staffed } = staffing.find((job) => job.kind === kind);
    const isPaused = paused.includes(kind);
    const toggled = isPaused ? setting([...first, kind], without(paused, kind)) : setting(without(first, kind), [...paused, kind]);
    return html(
      "li",
      { class: isPaused && "hint" },
      html("span", {}, words(kind)),
      html("small", {}, isPaused ? `${posts} paused` : `${staffed} of ${posts} staffed`),
      smallButton(`Staff ${words(kind)} sooner`, "\u2191", () => set(setting(raised(first, index), paused)), isPaused || !index),
      smallButton(`${isPaused ? "Resume" : "Pause"} ${words(kind)}`, isPaused ? "Resume" : "Pause", () => set(toggled)),
    );
  };
  return [
    hint("People fill the jobs from the top. A change takes no action. Queue it to have it start on a later turn."),
    html("ol", { class: "orders" }, [...first, ...paused].map(row)),
    orders.queueButton({ action: setting(first, paused) }, "Queue these jobs", { list: others }),
  ];
}
