// The forms in which a person writes a message, an offer or a pact.

import { hint, html } from "../dom.js";
import { forget, keep, recall } from "../seat/drafts.js";
import { RESOURCES, spell } from "./panels.js";

const DUTIES = {
  deliver: { verb: "deliver goods", when: "on turn (blank for at once)", text: (term) => `deliver ${spell(term.goods)} ${term.turn ? `on turn ${term.turn}` : "at once"}` },
  supply: { verb: "send goods every turn", when: "through turn", text: (term) => `send ${spell(term.goods)} each turn through ${term.turn}` },
  no_raid: { verb: "keep the peace", when: "through turn", text: (term) => `keep the peace through turn ${term.turn}` },
  join_raid: { verb: "raid a third colony", when: "by turn", text: (term) => `raid ${term.against} by turn ${term.turn}` },
};

export function amounts(group, title, { names = RESOURCES, values = {} } = {}) {
  const field = (name) => html("label", {}, name, html("input", { type: "number", min: 0, max: 99999, name: `${group}.${name}`, value: values[name] }));
  return html("fieldset", { class: "amounts" }, html("legend", {}, title), names.map(field));
}

/** The amounts that were filled in. A zero counts only `withZeros`. */
export function goods(values, group, withZeros = false) {
  const given = Object.entries(values).filter(([name, text]) => name.startsWith(`${group}.`) && text !== "");
  return Object.fromEntries(given.map(([name, text]) => [name.slice(group.length + 1), Number(text)]).filter(([, amount]) => amount || withZeros));
}

/** A form that keeps its draft, and adds the order that `read` makes of its values. `fit` suits the fields to each other. */
function form({ name, title, fields, read, fit = () => {} }, orders) {
  const draft = recall(name, null);
  const problem = html("p", { class: "refused", role: "alert" });
  const values = () => Object.fromEntries(new FormData(element));
  const onsubmit = (event) => {
    event.preventDefault();
    const order = read(values());
    problem.textContent = typeof order === "string" ? order : orders.obstacle(order);
    if (problem.textContent) return;
    forget(name);
    orders.add(order);
  };
  const oninput = () => {
    fit();
    element.classList.toggle("unsent", isFilledIn());
    keep(name, isFilledIn() ? values() : null);
  };
  const onclick = () => {
    element.reset();
    problem.textContent = "";
    oninput();
  };
  // Some fields, such as who makes a promise, always have a value.
  const isFilledIn = () => Object.entries(values()).some(([field, value]) => value.trim() && !/^(by|against)\d/.test(field));
  const buttons = html("div", { class: "buttons" }, html("button", {}, "Add to orders"), html("button", { type: "button", onclick }, "Clear"));
  const element = html("form", { onsubmit, oninput, "aria-label": title }, fields, buttons, problem);
  for (const field of element.elements) field.value = draft?.[field.name] ?? field.value;
  fit();
  element.classList.toggle("unsent", isFilledIn());
  return html("details", { open: Boolean(draft) }, html("summary", {}, title), element);
}

const note = (label, { controls }) => html("input", { name: "message", maxlength: controls.message_length, placeholder: "A note (optional)", "aria-label": label });

export function messageForm(rival, orders) {
  const { message_length, claims, claims_zero } = orders.controls;
  const text = html("textarea", { name: "text", rows: 2, maxlength: message_length, "aria-label": `Message to ${rival}` });
  const read = (values) => {
    const claim = goods(values, "claim", claims_zero);
    const said = [values.text, Object.keys(claim).length && `(claiming ${spell(claim)})`].filter(Boolean).join(" ");
    return said ? { label: `Tell ${rival}: ${said}`, action: { kind: "message", target_colony_id: rival, text: values.text, claim }, cost: {} } : "Write something first.";
  };
  const title = `Claim to have (optional; ${rival} cannot check it${claims_zero ? ", and 0 is a claim too" : ""})`;
  return form({ name: `message ${rival}`, title: `Message ${rival}`, fields: [text, amounts("claim", title, { names: claims })], read }, orders);
}

export function tradeForm(rival, orders) {
  const read = (values) => {
    const [give, receive] = [goods(values, "give"), goods(values, "receive")];
    if (!Object.keys({ ...give, ...receive }).length) return "Name something to give or to ask for.";
    const action = { kind: "trade_offer", target_colony_id: rival, give, receive, message: values.message };
    return { label: `Offer ${rival} ${spell(give)} for ${spell(receive)}`, action, cost: give };
  };
  const fields = [amounts("give", "You give"), amounts("receive", "You ask for"), note(`Note to ${rival}`, orders)];
  return form({ name: `trade ${rival}`, title: `Trade with ${rival}`, fields, read }, orders);
}

/** A field that does not apply is hidden, and is neither checked nor sent. */
function apply(fieldset, applies) {
  fieldset.hidden = fieldset.disabled = !applies;
}

function promiseFields(number, rival, allowed, turn, turns) {
  const select = (name, options) =>
    html("select", { name: `${name}${number}`, "aria-label": `Promise ${number}: ${name}` }, options.map(([value, text]) => html("option", { value }, text)));
  const sides = [["me", "I will"], ["them", `${rival} will`]];
  const duty = select("duty", [["", "(choose a promise)"], ...allowed.duties.map((name) => [name, DUTIES[name].verb])]);
  const [when, last] = [html("span"), html("input", { type: "number", name: `turn${number}`, min: turn + 1, max: turns })];
  const cargo = amounts(`goods${number}`, "Goods");
  const third = html("fieldset", {}, html("label", {}, "against ", select("against", allowed.against.map((name) => [name, name]))));
  const timing = html("fieldset", {}, html("label", {}, when, " ", last));
  const element = html("fieldset", { class: "promise" }, select("by", number % 2 ? sides : sides.toReversed()), " ", duty, cargo, third, timing);
  const fit = () => {
    apply(cargo, ["deliver", "supply"].includes(duty.value));
    apply(third, duty.value === "join_raid");
    apply(timing, duty.value);
    when.textContent = DUTIES[duty.value]?.when;
    last.required = duty.value !== "deliver";
  };
  return { element, fit, duty };
}

export function pactForm(rival, allowed, turns, orders) {
  const numbers = Array.from({ length: allowed.most_terms }, (_, index) => index + 1);
  const rows = numbers.map((number) => promiseFields(number, rival, allowed, orders.turn, turns));
  const fit = () => {
    const filled = rows.findLastIndex(({ duty }) => duty.value) + 1;
    rows.forEach((row, index) => {
      row.fit();
      apply(row.element, index <= filled);
    });
  };
  const read = (values) => {
    const terms = numbers.filter((number) => values[`duty${number}`]).map((number) => ({
      by: values[`by${number}`],
      duty: values[`duty${number}`],
      turn: Number(values[`turn${number}`]),
      goods: goods(values, `goods${number}`),
      against: values[`against${number}`],
    }));
    if (!terms.length) return "Choose at least one promise.";
    if (terms.some((term) => ["deliver", "supply"].includes(term.duty) && !Object.keys(term.goods).length)) return "Name the goods of each delivery.";
    const told = terms.map((term) => `${term.by === "me" ? "I" : rival} will ${DUTIES[term.duty].text(term)}`).join("; ");
    const action = { kind: "pact_offer", target_colony_id: rival, terms, message: values.message };
    return { label: `Offer ${rival} a pact: ${told}`, action, cost: {}, topics: [`pact ${rival}`] };
  };
  const fields = [hint("Nothing enforces a pact, but all who have met you see the promises that you break."), rows.map(({ element }) => element), note(`Note with the pact to ${rival}`, orders)];
  return form({ name: `pact ${rival}`, title: `Offer ${rival} a pact`, fields, read, fit }, orders);
}
