// A person's desk in Castle: click a cell, choose among its orders, and end the turn.

import { card, hint, html, show } from "../dom.js";
import { ask, withdrawQuestion } from "../seat/asking.js";
import { marks } from "../seat/marks.js";
import { jobs, queue, smallButton, standingOrders, waiting } from "./agenda.js";
import { calendarStrip, outlook } from "./calendar.js";
import { dealings } from "./dealings.js";
import { CastleMap, describe, legend, xy } from "./map.js";
import { Orders } from "./orders.js";
import { chip, dangers, ending, events, knack, people, queuedText, scoreParts, stages, stock } from "./panels.js";
import { icon } from "./sprites.js";
import { conversation, record, talkOf } from "./talk.js";

const FOLDS = { standing: "Standing orders", jobs: "Jobs", policies: "Policies" };

export function desk(root) {
  const parts = Object.fromEntries(["summary", "orders", "cell", "last", "talk", "dealings"].map((name) => [name, html("div", { id: name })]));
  // These stay on the page, so that each stays open or shut as the person left it.
  const folds = {};
  for (const [name, title] of Object.entries(FOLDS)) {
    parts[name] = html("fieldset");
    folds[name] = html("details", { class: "card", id: name, open: name === "standing" }, html("summary", {}, title), parts[name]);
  }
  const past = html("pre", { class: "prose" });
  parts.notebook = html("details", { class: "card", id: "notebook", hidden: true, open: true }, html("summary", {}, "Notebook: your past turns"), past);
  const marked = html("div");
  const choices = html("div", { class: "choices" });
  let state, orders, map;
  let chosen = null;

  function choose(cell) {
    chosen = cell;
    drawChoices();
    choices.scrollTop = 0;
  }

  function begin(picture) {
    map = new CastleMap(picture, choose);
    map.frame([...picture.ground].flatMap((ground, cell) => (ground === "?" ? [] : [cell])));
    const board = html("div", { class: "card scene" }, parts.summary, map.element);
    const side = html("div", { class: "stack side" }, parts.orders, Object.values(folds));
    const rest = html("div", { class: "stack rest" }, parts.notebook, html("div", { class: "pair" }, parts.last, parts.talk), parts.dealings, legend());
    show(root, marked, html("div", { class: `desk ${state.seat}` }, board, parts.cell, side, rest));
  }

  function drawChoices() {
    const { picture, controls } = state;
    const ordered = (state.awaited ? [...orders.list, ...(orders.draft.queue ?? [])] : []).map(({ cell, action }) => cell ?? (action.x == null ? null : action.y * picture.size + action.x));
    map.mark(chosen, ordered.filter((cell) => cell != null));
    const button = (order, label) => orders.button(order, label, order.action.structure && icon(order.action.structure));
    const offer = (title, note, buttons) => {
      const { scrollTop } = choices;
      show(parts.cell, card(title, note, show(choices, buttons)));
      choices.scrollTop = scrollTop;
    };
    if (chosen == null) {
      const how = "Click the map, or focus it and use the arrow keys. The brighter cells are in your reach.";
      if (!controls.queueing) return offer("Choose a cell", hint(how), []);
      const usual = controls.queueing.usual_sites.map((order) => button(order, queuedText(order.action)));
      return offer("Build on the usual site", hint("Or click a cell to build, gather or scout there. The brighter cells are in your reach."), usual);
    }
    const [x, y] = xy(picture, chosen);
    const here = controls.map.filter(({ cells }) => cells.includes(chosen)).map((order) => {
      const action = "x" in order.action ? { ...order.action, x, y } : order.action;
      return button({ ...order, action, cell: chosen }, `${order.label} at ${x},${y}`);
    });
    const back = controls.queueing && html("div", { class: "buttons" }, html("button", { type: "button", onclick: () => choose(null) }, "Back to the usual sites"));
    offer(describe(picture, chosen), [back, !here.length && hint("There is nothing to do here.")], here);
  }

  /** Says whether the turn may end: every form that was filled in is now among the orders, or is to wait. */
  async function settleForms() {
    const unsent = () => [...parts.dealings.querySelectorAll("form.unsent")];
    if (!unsent().length) return true;
    const titles = unsent().map((form) => form.ariaLabel);
    const answer = await ask(`You have written something that is not among your orders: ${titles.join("; ")}.`, "Send it too", "Keep it for later");
    if (answer !== "Send it too") return Boolean(answer);
    // Adding one draws all the forms anew.
    for (let form; (form = unsent()[0]); ) {
      form.closest("details").open = true;
      form.requestSubmit();
      if (!form.isConnected) continue;
      form.scrollIntoView({ block: "center" });
      return false;
    }
    return true;
  }

  function finishButton() {
    const onclick = async () => {
      const wrong = parts.orders.querySelector("input:invalid") ?? parts.standing.querySelector("input:invalid");
      if (!wrong) return (await settleForms()) && orders.submit();
      folds.standing.open ||= folds.standing.contains(wrong);
      wrong.reportValidity();
    };
    const element = html("button", { class: "primary", id: "finish", onclick });
    const name = () => {
      const { until } = orders.draft;
      const far = until > state.picture.turns ? "Play to the end" : `Play until turn ${until}`;
      show(element, { next: `End turn ${orders.turn}${orders.turn === state.picture.turns ? ", the last" : ""}`, done: "Play the queue", until: far }[orders.ask]);
    };
    name();
    return [state.controls.queueing && waiting(orders, state.picture.turns, name), element];
  }

  function ordersCard() {
    const { picture, controls } = state;
    const remove = (order) => () => orders.change({ list: orders.list.filter((other) => other !== order) });
    const item = (order) => html("li", {}, html("span", {}, order.label), smallButton(`Remove ${order.label}`, "\u00d7", remove(order)));
    const unanswered = Object.entries(controls.answers).some(([id, answers]) => answers.some(({ action }) => "accept" in action) && !orders.orderOn(id));
    const lacking = orders.lacking(orders.due);
    const controlled = [
      html("ul", { class: "orders", id: "now" }, orders.list.map(item)),
      controls.queueing && queue(orders, picture.turns),
      lacking && html("p", { class: "danger" }, `Your pacts call for ${lacking} more than these orders leave. Unless this turn's output covers it, you break your word.`),
      unanswered && html("p", { class: "refused" }, "An offer or proposal awaits your answer, below the map."),
      finishButton(),
    ];
    return card(`Orders: ${orders.actionsLeft} of ${controls.slots} actions left`, html("fieldset", { disabled: !orders.open }, controlled));
  }

  /** What the server holds, which need not be this page's draft. */
  function sentCard(colony) {
    const { now, queue: sent } = state.controls.sent;
    const queued = (sent ?? colony.queue ?? []).map(({ action }) => queuedText(action));
    const list = (id, texts) => html("ul", { class: "orders", id }, texts.map((text) => html("li", {}, text)));
    return card(
      colony.is_asked === false ? "Your orders are playing on" : "Your move is in",
      now.length ? list("sent", now) : colony.is_asked !== false && hint("It holds no order for this turn."),
      queued.length > 0 && [html("h3", {}, "Queue"), list("queued", queued)],
      hint(`Waiting for ${state.waiting.join(", ")}.`),
    );
  }

  function drawOrders() {
    const { picture, controls, done } = state;
    if (done) return;
    const colony = picture.colonies[state.seat];
    show(parts.orders, state.awaited ? ordersCard() : sentCard(colony));
    for (const name of Object.keys(FOLDS)) parts[name].disabled = !orders.open;
    show(parts.policies, html("div", { class: "choices" }, controls.policies.map((order) => orders.button(order, order.label))));
    if (controls.queueing) show(parts.jobs, jobs(orders, colony.staffing));
    show(parts.dealings, dealings(state, orders));
    drawChoices();
  }

  /** The turns that the picture recounts: all since the person was last asked, or else the last one. */
  function recounted({ picture, seat: name }) {
    const { since, results, news } = picture.colonies[name];
    return since?.turns ?? [{ turn: picture.turn - (picture.ending ? 0 : 1), results, news }];
  }

  function happened(colony) {
    const turns = recounted(state);
    const eventful = turns.filter(({ results, news }) => results.length + news.length);
    const { ledger } = colony.since ?? colony;
    if (!eventful.length && !ledger.length) return card("Last turn", hint("Nothing happened."));
    if (turns.length === 1) return card("Last turn", events({ ...turns[0], ledger }));
    const list = html("ol", { class: "talk" }, eventful.toReversed().map((each) => html("li", {}, html("span", { class: "hint" }, `Turn ${each.turn}`), events(each))));
    return card(`Turns ${turns[0].turn} to ${turns.at(-1).turn}`, list, events({ ledger }));
  }

  function summary(colony) {
    const { picture } = state;
    const heading = state.done ? `Match over. ${picture.ending ? ending(picture) : "Your colony has died out."}` : `Turn ${picture.turn} of ${picture.turns}`;
    const reasons = colony.alerts?.length ? colony.alerts : colony.until_done && !colony.queue.length ? ["the queue is done"] : [];
    return [
      html("p", { class: "status" }, chip(state.seat), " ", html("strong", { id: "heading" }, heading), ` Score ${colony.score}. ${outlook(picture)}`),
      !state.done && calendarStrip(picture.calendar, picture.turns, picture.turn - 1),
      state.awaited && reasons.length > 0 && html("p", { class: colony.alerts.length ? "danger" : "hint", id: "why" }, `Why you are asked: ${reasons.join("; ")}.`),
      !state.done && dangers(colony),
      stock(colony),
      people(colony),
      html(
        "div",
        { class: "facts" },
        scoreParts(colony),
        knack(colony),
        colony.monument && hint(html("b", {}, "Monument "), stages(colony.monument)),
        colony.records && hint(html("b", {}, "Your promises "), record(colony.records[state.seat])),
      ),
    ];
  }

  function standings() {
    const ranked = Object.entries(state.picture.standings).sort((one, other) => other[1] - one[1]);
    const row = ([name, score]) => html("tr", {}, html("td", { class: "name" }, chip(name), name === state.seat && " you"), html("td", { class: "number" }, html("strong", {}, `${score}`)));
    return card("Final standings", html("table", { class: "plain", id: "standings" }, ranked.map(row)));
  }

  return (fresh) => {
    const sameTurn = state?.picture.turn === fresh.picture.turn && state.awaited && fresh.awaited;
    state = fresh;
    // A rival's move changes nothing here, and must not take the cursor from a form.
    if (sameTurn) return;
    withdrawQuestion();
    const { picture, controls } = state;
    const colony = picture.colonies[state.seat];
    if (!map) begin(picture);
    map.draw(picture, controls?.reach);
    show(parts.summary, summary(colony));
    show(parts.last, happened(colony));
    show(parts.talk, card("Talk and treaties", conversation(talkOf(state.seat, state.frames))));
    parts.notebook.hidden = !controls?.notebook;
    show(past, controls?.notebook?.join("\n\n"));
    past.scrollTop = past.scrollHeight;
    for (const name of Object.keys(FOLDS)) folds[name].hidden = state.done || (name !== "policies" && !controls.queueing);
    show(marked, state.marks && marks(state, picture.standings?.[state.seat] ?? colony.score));
    if (state.done) {
      if (state.marks) scrollTo(0, 0);
      map.onChoose = null;
      map.mark(null, []);
      for (const name of ["cell", "dealings"]) show(parts[name]);
      show(parts.orders, picture.standings ? standings() : card("Your seat", html("p", { id: "ending" }, `Your match is over, with a score of ${colony.score}.`)));
    } else {
      orders = new Orders(state, drawOrders);
      if (controls.queueing) show(parts.standing, standingOrders(orders));
      drawOrders();
    }
  };
}
