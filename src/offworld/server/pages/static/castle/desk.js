// A person's desk in Castle: click a cell, choose among its orders, and end the turn.

import { card, hint, html, show } from "../dom.js";
import { dealings } from "./dealings.js";
import { CastleMap, describe, legend, xy } from "./map.js";
import { Orders } from "./orders.js";
import { chip, conversation, ending, events, heardBy, people, saidBy, stock } from "./panels.js";
import { icon } from "./sprites.js";

export function desk(root, seat) {
  const parts = Object.fromEntries(["summary", "orders", "cell", "last", "talk", "dealings", "policies"].map((name) => [name, html("div", { id: name })]));
  const past = html("pre", { class: "prose" });
  parts.notebook = html("details", { class: "card", id: "notebook", hidden: true }, html("summary", {}, "Notebook: your past turns"), past);
  let state, orders, map;
  let chosen = null;

  function begin(picture) {
    map = new CastleMap(picture, (cell) => {
      chosen = cell;
      drawChoices();
    });
    map.frame([...picture.ground].flatMap((ground, cell) => (ground === "?" ? [] : [cell])));
    const left = html("div", { class: "card" }, parts.summary, map.element);
    const right = html("div", { class: "stack" }, parts.orders, parts.cell, parts.policies);
    show(root, html("div", { class: `split ${state.seat}` }, left, right), html("div", { class: "pair" }, parts.last, parts.talk), parts.dealings, parts.notebook, legend());
  }

  function drawChoices() {
    const { picture, controls } = state;
    map.mark(chosen, orders.list.map(({ cell }) => cell).filter((cell) => cell != null));
    if (chosen == null) return show(parts.cell, card("Choose a cell", hint("Click the map, or focus it and use the arrow keys. The brighter cells are in your reach.")));
    const [x, y] = xy(picture, chosen);
    const here = controls.map.filter(({ cells }) => cells.includes(chosen)).map((order) => {
      const action = "x" in order.action ? { ...order.action, x, y } : order.action;
      return orders.button({ ...order, action, cell: chosen }, `${order.label} at ${x},${y}`, action.structure && icon(action.structure));
    });
    show(parts.cell, card(describe(picture, chosen), here.length ? html("div", { class: "choices" }, here) : hint("There is nothing to do here.")));
  }

  function drawOrders() {
    const remove = (order) => () => orders.change(orders.list.filter((other) => other !== order));
    const item = (order) => html("li", {}, html("span", {}, order.label), orders.open && html("button", { "aria-label": `Remove ${order.label}`, onclick: remove(order) }, "\u00d7"));
    const asked = Object.keys(state.controls.answers).length > 0 && html("p", { class: "refused" }, "An offer or proposal awaits your answer, below the map.");
    const finish = orders.open
      ? html("button", { class: "primary", onclick: () => orders.submit() }, `End turn ${orders.turn}`)
      : hint(`Your move is in. Waiting for ${state.waiting.join(", ")}.`);
    show(parts.orders, card(`Orders: ${orders.actionsLeft} of ${state.controls.slots} actions left`, html("ul", { class: "orders" }, orders.list.map(item)), finish, asked));
    const policies = state.controls.policies.map((order) => orders.button(order, order.label));
    show(parts.policies, html("details", { class: "card" }, html("summary", {}, "Policies"), html("div", { class: "buttons" }, policies)));
    show(parts.dealings, dealings(state, orders, seat));
    drawChoices();
  }

  /** The view holds only the latest letters, so the browser keeps what the person has already been shown. */
  function talk(colony, before) {
    const turn = state.picture.turn - (state.picture.ending ? 0 : 1);
    const history = seat.recall("talk", {});
    history[turn] ??= [...saidBy(state.seat, colony, before, turn), ...heardBy(state.seat, colony, turn)];
    for (const { sent_on } of colony.inbox) history[sent_on] ??= heardBy(state.seat, { ...colony, news: [] }, sent_on);
    seat.keep("talk", history);
    return conversation(Object.values(history).flat());
  }

  return (fresh) => {
    const before = state?.picture.colonies[state.seat];
    const sameTurn = state?.picture.turn === fresh.picture.turn && state.awaited && fresh.awaited;
    state = fresh;
    // A rival's move changes nothing here, and must not take the cursor from a form.
    if (sameTurn) return;
    const { picture } = state;
    const colony = picture.colonies[state.seat];
    if (!map) begin(picture);
    map.draw(picture, state.controls?.reach);
    const heading = state.done ? `Match over. ${picture.ending ? ending(picture) : "Your colony has died out."}` : `Turn ${picture.turn} of ${picture.turns}`;
    const title = html("p", { class: "status" }, chip(state.seat), " ", html("strong", { id: "heading" }, heading), ` Score ${colony.score}. ${picture.forecast}`);
    show(parts.summary, title, stock(colony), people(colony));
    show(parts.last, card("Last turn", colony.results.length + colony.ledger.length + colony.news.length ? events(colony) : hint("Nothing happened.")));
    show(parts.talk, card("Talk and treaties", talk(colony, before)));
    parts.notebook.hidden = !state.controls?.notebook;
    show(past, state.controls?.notebook?.join("\n\n"));
    if (state.done) {
      map.onChoose = null;
      for (const name of ["cell", "policies", "dealings"]) show(parts[name]);
      show(parts.orders, card("Your seat", html("pre", { class: "prose", id: "ending" }, state.observation)));
    } else {
      orders = new Orders(seat, state, drawOrders);
      drawOrders();
    }
  };
}
