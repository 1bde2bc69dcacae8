// The move that a person is putting together: this turn's orders, the queue, the standing orders and how long they run.

import { html, words } from "../dom.js";
import { call } from "../seat/connection.js";
import { keep, leaveReady, recall } from "../seat/drafts.js";
import { queuedText, spell } from "./panels.js";

const isMessage = (order) => order.action.kind === "message";
const isBuild = (order) => order.action.kind === "build";
const whole = (typed) => Math.min(Math.max(Math.trunc(typed) || 0, 0), 1e9);

export class Orders {
  constructor(state, onChange) {
    const colony = state.picture.colonies[state.seat];
    this.timed = Boolean(state.deadline);
    this.turn = state.picture.turn;
    this.controls = state.controls;
    this.stock = colony.stock;
    this.open = state.awaited;
    this.onChange = onChange;
    const kept = recall("orders", {});
    const until = colony.until > this.turn && !colony.until_done ? colony.until : Math.min(this.turn + 5, state.picture.turns + 1);
    const fresh = { turn: this.turn, list: [], queue: colony.queue, standing: colony.standing, ask: "next", until };
    /** `ask` says when the person is next asked: "next" turn, when the queue is "done", or on turn "until". */
    this.draft = kept.turn === this.turn ? { ...fresh, ...kept } : fresh;
  }

  get list() {
    return this.draft.list;
  }

  get ask() {
    return this.draft.ask === "done" && !this.draft.queue.length ? "next" : this.draft.ask;
  }

  takesASlot(order) {
    return this.controls.slot_takers.includes(order.action.kind);
  }

  get actionsLeft() {
    return this.controls.slots - this.list.filter((order) => this.takesASlot(order)).length;
  }

  orderOn(topic) {
    return this.list.find(({ topics }) => topics?.includes(topic));
  }

  /** Whether this turn or the queue already builds on the action's cell, or demolishes its structure. */
  hasTarget(action) {
    const target = ({ kind, x, y, structure_id }) => (kind === "build" && x != null ? `${x},${y}` : kind === "demolish" && structure_id);
    return target(action) && [...(this.draft.queue ?? []), ...this.list].some((other) => target(other.action) === target(action));
  }

  /** Why the order cannot be added to this turn, or null. */
  obstacle(order) {
    if (!this.open) return "your move is in";
    if (order.objection) return order.objection;
    if (this.hasTarget(order.action)) return "already ordered";
    const clash = order.topics?.map((topic) => this.orderOn(topic)).find(Boolean);
    if (clash) return JSON.stringify(clash.action) === JSON.stringify(order.action) ? "already ordered" : `you have ordered: ${clash.label}`;
    if (isMessage(order) && this.list.filter(isMessage).length >= this.controls.messages) return "no message left this turn";
    if (this.takesASlot(order) && !this.actionsLeft) return "no action left this turn";
    if (this.list.length >= this.controls.longest_move) return "no room for more this turn";
    return this.controls.costs_are_certain ? this.shortfall(order) : null;
  }

  /** What the stock lacks for these goods once this turn's orders are paid for, in words, or null. */
  lacking(goods) {
    const left = (resource) => this.stock[resource] - this.list.reduce((sum, { cost }) => sum + (cost[resource] ?? 0), 0);
    const lacking = Object.entries(goods).map(([resource, amount]) => [resource, amount && amount - left(resource)]).filter(([, amount]) => amount > 0);
    return lacking.length ? spell(Object.fromEntries(lacking)) : null;
  }

  shortfall({ cost }) {
    return this.lacking(cost) && `you lack ${this.lacking(cost)}`;
  }

  /** What pacts call for in this turn, if these orders are played. */
  get due() {
    const total = {};
    for (const goods of [this.controls.due, ...this.list.map(({ due }) => due ?? {})]) {
      for (const [resource, amount] of Object.entries(goods)) total[resource] = (total[resource] ?? 0) + amount;
    }
    return total;
  }

  /** Changes the draft and leaves the page as it is, since drawing it anew would take the cursor from a field. */
  note(changes) {
    keep("orders", Object.assign(this.draft, changes));
    if (this.timed) leaveReady({ [this.controls.move]: { tool: "act", arguments: this.move } });
  }

  change(changes) {
    this.note(changes);
    this.onChange();
  }

  /** A build on a chosen cell goes before any on the usual site, which might be the same cell. */
  add({ label, action, cost, cell, topics, due }) {
    const usual = isBuild({ action }) && cell != null ? this.list.findIndex((other) => isBuild(other) && other.cell == null) : -1;
    this.change({ list: this.list.toSpliced(usual < 0 ? this.list.length : usual, 0, { label, action, cost, cell, topics, due }) });
  }

  /** Why the action cannot be added to the queue, or null. */
  queueObstacle(action) {
    if (!this.open) return "your move is in";
    if (this.draft.queue.length >= this.controls.queueing.longest_queue) return "the queue is full";
    return this.hasTarget(action) ? "already ordered" : null;
  }

  /** A button that adds the order, and one that queues it. `label` is how it will read among the turn's orders. */
  button(order, label, picture = null) {
    const obstacle = this.obstacle(order);
    const due = Object.values(order.due).some((amount) => amount > 0) && `due this turn: ${spell(order.due)}`;
    const details = [Object.keys(order.cost).length > 0 && spell(order.cost), due, order.note].filter(Boolean);
    const warning = obstacle ?? this.shortfall(order);
    const now = html(
      "button",
      { type: "button", class: "order", "data-again": order.action.kind === "gather" && label, disabled: Boolean(obstacle), onclick: () => this.add({ ...order, label }) },
      picture,
      html("span", {}, html("strong", {}, order.label), details.map((text) => html("small", {}, text)), warning && html("small", { class: "refused" }, words(warning))),
    );
    return order.queueable ? html("div", { class: "either" }, now, this.queueButton(order)) : now;
  }

  /** `changes` are made to the draft along with it. */
  queueButton({ action, objection }, text = "Queue", changes = {}) {
    const obstacle = this.queueObstacle(action);
    const onclick = () => this.change({ queue: [...this.draft.queue, { action, objection }], ...changes });
    return html("button", { type: "button", disabled: Boolean(obstacle), title: obstacle, "aria-label": `${text}: ${queuedText(action)}`, onclick }, text);
  }

  /** The arguments of `act`. A number that is only half typed must not spoil what a deadline sends. */
  get move() {
    const move = { turn: this.turn, actions: this.list.map(({ action }) => action) };
    if (!this.controls.queueing) return move;
    const queue = this.draft.queue.map(({ action, from_turn }) => ({ ...action, from_turn: from_turn && whole(from_turn) }));
    const { standing } = this.draft;
    const reserve = Object.fromEntries(Object.entries(standing.keep).map(([good, amount]) => [good, whole(amount)]));
    const until = { next: this.turn + 1, until: Math.max(whole(this.draft.until), this.turn + 1) }[this.ask];
    return { ...move, queue, standing: { ...standing, keep: reserve }, until };
  }

  /** The orders are closed meanwhile, since one that was added now would not be sent. */
  async submit() {
    this.open = false;
    this.onChange();
    if (await call("act", this.move)) return;
    this.open = true;
    this.onChange();
  }
}
