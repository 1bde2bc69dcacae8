// A person's forms for diplomacy, talk and trade.

import { card, hint, html } from "../dom.js";
import { RESOURCES, chip, spell } from "./panels.js";

export function dealings(state, orders, seat) {
  const colony = state.picture.colonies[state.seat];
  return Object.entries(colony.relations).map(([rival, relation]) => {
    const allowed = state.controls.rivals[rival];
    const from = (each) => each.sender === rival;
    const answers = (id, what) =>
      html("div", { class: "buttons" }, state.controls.answers[id].map((order) => orders.button(order, `${order.label} ${what} of ${rival}`)));
    const waiting = colony.sent.filter((each) => each.recipient === rival).map((each) => each.operation ?? `${spell(each.give)} for ${spell(each.receive)}`);
    return card(
      [chip(rival), " ", html("span", { class: "hint" }, relation)],
      colony.offers.filter(from).map(({ id, give, receive }) => [html("p", {}, `Offers ${spell(give)} for ${spell(receive)}.`), answers(id, "the offer")]),
      colony.proposals.filter(from).map(({ id, operation }) => [html("p", {}, `Proposes ${operation}.`), answers(id, `the ${operation}`)]),
      waiting.length > 0 && hint(`Awaiting its answer: ${waiting.join("; ")}.`),
      allowed && html("div", { class: "buttons" }, allowed.orders.map((order) => orders.button(order, `${order.label}: ${rival}`))),
      allowed?.may_talk && messageForm(rival, state, orders, seat),
      allowed?.may_trade && tradeForm(rival, state, orders, seat),
    );
  });
}

const amounts = (group, title) =>
  html(
    "fieldset",
    { class: "amounts" },
    html("legend", {}, title),
    RESOURCES.map((resource) => html("label", {}, resource, html("input", { type: "number", min: 0, max: 99999, name: `${group}.${resource}` }))),
  );

const goods = (values, group) =>
  Object.fromEntries(RESOURCES.map((resource) => [resource, Number(values[`${group}.${resource}`])]).filter(([, amount]) => amount > 0));

/** A form that keeps its draft, and adds the order that `read` makes of its values. */
function form(name, title, fields, read, orders, seat) {
  const draft = seat.recall(name, null);
  const problem = html("p", { class: "refused", role: "alert" });
  const values = () => Object.fromEntries(new FormData(element));
  const onsubmit = (event) => {
    event.preventDefault();
    const order = read(values());
    problem.textContent = typeof order === "string" ? order : orders.obstacle(order);
    if (problem.textContent) return;
    seat.forget(name);
    orders.add(order);
  };
  const element = html("form", { onsubmit, oninput: () => seat.keep(name, values()) }, fields, html("button", {}, "Add to orders"), problem);
  for (const [field, value] of Object.entries(draft ?? {})) element.elements[field].value = value;
  return html("details", { open: Boolean(draft) }, html("summary", {}, title), element);
}

function messageForm(rival, state, orders, seat) {
  const text = html("textarea", { name: "text", rows: 2, required: true, maxlength: state.controls.message_length, "aria-label": `Message to ${rival}` });
  const read = (values) => ({
    label: `Tell ${rival}: ${values.text}`,
    action: { kind: "message", target_colony_id: rival, text: values.text, claim: goods(values, "claim") },
    cost: {},
  });
  return form(`message ${rival}`, `Message ${rival}`, [text, amounts("claim", "Claim to have (optional, unchecked)")], read, orders, seat);
}

function tradeForm(rival, state, orders, seat) {
  const note = html("input", { name: "message", maxlength: state.controls.message_length, placeholder: "A note (optional)", "aria-label": `Note to ${rival}` });
  const read = (values) => {
    const [give, receive] = [goods(values, "give"), goods(values, "receive")];
    if (!Object.keys({ ...give, ...receive }).length) return "Name something to give or to ask for.";
    const action = { kind: "trade_offer", target_colony_id: rival, give, receive, message: values.message };
    return { label: `Offer ${rival} ${spell(give)} for ${spell(receive)}`, action, cost: give };
  };
  return form(`trade ${rival}`, `Trade with ${rival}`, [amounts("give", "You give"), amounts("receive", "You ask for"), note], read, orders, seat);
}
