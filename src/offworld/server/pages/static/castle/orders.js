// The orders that a person has chosen for this turn, and what they leave of its actions and stock.

import { html } from "../dom.js";
import { spell } from "./panels.js";

const isMessage = (order) => order.action.kind === "message";

export class Orders {
  constructor(seat, state, onChange) {
    this.seat = seat;
    this.turn = state.picture.turn;
    this.controls = state.controls;
    this.stock = state.picture.colonies[state.seat].stock;
    this.open = state.awaited;
    this.onChange = onChange;
    const draft = seat.recall("orders", {});
    this.list = draft.turn === this.turn ? draft.list : [];
  }

  get actionsLeft() {
    return this.controls.slots - this.list.filter((order) => !isMessage(order)).length;
  }

  /** Why the order cannot be added, or null. */
  obstacle(order) {
    if (!this.open) return "your move is in";
    if (isMessage(order)) return this.list.filter(isMessage).length < this.controls.messages ? null : "no message left this turn";
    if (!this.actionsLeft) return "no action left this turn";
    const same = (other) => JSON.stringify(other.action) === JSON.stringify(order.action);
    const sameSite = (other) => other.action.kind === "build" && order.action.kind === "build" && other.cell === order.cell;
    if (this.list.some((other) => sameSite(other) || (same(other) && !["gather", "scout"].includes(order.action.kind)))) return "already ordered";
    return this.controls.costs_are_certain ? this.shortfall(order) : null;
  }

  shortfall(order) {
    const left = (resource) => this.stock[resource] - this.list.reduce((sum, { cost }) => sum + (cost[resource] ?? 0), 0);
    const lacking = Object.entries(order.cost).map(([resource, amount]) => [resource, amount - left(resource)]).filter(([, amount]) => amount > 0);
    return lacking.length ? `you lack ${spell(Object.fromEntries(lacking))}` : null;
  }

  change(list) {
    this.list = list;
    this.seat.keep("orders", { turn: this.turn, list });
    this.onChange();
  }

  add({ label, action, cost, cell }) {
    this.change([...this.list, { label, action, cost, cell }]);
  }

  /** A button that adds the order. `label` is how it will read among the turn's orders. */
  button(order, label, picture = null) {
    const obstacle = this.obstacle(order);
    const details = [Object.keys(order.cost).length > 0 && spell(order.cost), order.note, obstacle ?? this.shortfall(order)].filter(Boolean);
    return html(
      "button",
      { type: "button", class: "order", disabled: Boolean(obstacle), onclick: () => this.add({ ...order, label }) },
      picture,
      html("span", {}, html("strong", {}, order.label), details.map((text) => html("small", {}, text))),
    );
  }

  submit() {
    return this.seat.call("act", { turn: this.turn, actions: this.list.map(({ action }) => action) });
  }
}
