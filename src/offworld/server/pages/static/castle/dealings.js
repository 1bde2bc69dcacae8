// A card for each rival on a person's desk: what is known of it, what awaits an answer, and what can be done.

import { card, hint, html } from "../dom.js";
import { messageForm, pactForm, tradeForm } from "./forms.js";
import { chip, spell } from "./panels.js";
import { fate, partnerOf, promises, record } from "./talk.js";

export function dealings({ picture, controls, seat }, orders) {
  const colony = picture.colonies[seat];
  return Object.entries(colony.relations).map(([rival, relation]) => {
    const allowed = controls.rivals[rival];
    const from = (each) => each.sender === rival;
    const answers = (id, what) => html("div", { class: "buttons" }, controls.answers[id]?.map((order) => orders.button(order, `${order.label} ${what}`)));
    const matter = (...children) => html("div", { class: "matter" }, children);
    const waiting = colony.sent.filter((each) => each.recipient === rival).map((each) => each.operation ?? `${spell(each.give)} for ${spell(each.receive)}`);
    const known = [
      allowed && (allowed.headquarters ? `Headquarters at ${allowed.headquarters}.` : "Not found yet."),
      colony.records?.[rival] && `Promises: ${record(colony.records[rival])}.`,
      colony.announced?.[rival] && `Monument: stage ${colony.announced[rival]} begun.`,
    ];
    const pact = (each) => matter(html("p", {}, `Pact ${each.id}, ${fate(each)}:`), promises(each), answers(each.id, `pact ${each.id} with ${rival}`));
    return card(
      [chip(rival), " ", html("span", { class: "hint" }, relation)],
      hint(known.filter(Boolean).join(" ")),
      colony.offers.filter(from).map(({ id, give, receive }) => matter(html("p", {}, `Offers ${spell(give)} for ${spell(receive)}.`), answers(id, `the offer of ${rival}`))),
      colony.proposals.filter(from).map(({ id, operation }) => matter(html("p", {}, `Proposes ${operation}.`), answers(id, `the ${operation} of ${rival}`))),
      picture.pacts.filter((each) => partnerOf(each, seat) === rival).map(pact),
      waiting.length > 0 && hint(`Awaiting its answer: ${waiting.join("; ")}.`),
      allowed && html("div", { class: "buttons" }, allowed.orders.map((order) => orders.button(order, `${order.label}: ${rival}`))),
      allowed?.may_talk && messageForm(rival, orders),
      allowed?.may_trade && tradeForm(rival, orders),
      allowed?.pact && pactForm(rival, allowed.pact, picture.turns, orders),
    );
  });
}
