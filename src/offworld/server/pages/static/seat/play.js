// A person's seat: it follows the table, and hands each state to the desk of its world.

import { card, hint, html, show, sleep } from "../dom.js";
import { withdrawQuestion } from "./asking.js";
import { call, nextState, onward, request, tell } from "./connection.js";
import { adopt, areNews, stopSaving } from "./drafts.js";
import { guide } from "./guide.js";
import { manual } from "./manual.js";

const DESKS = { castle: "../castle/desk.js", exploration: "./exploration.js" };

const [root, missed, clock, book, link] = ["#desk", "#missed", "#clock", "#book", "#onward"].map((id) => document.querySelector(id));
let [state, desk, render, due] = [null, null, null, null];

const moves = (count) => (count === 1 ? "one of your moves" : `${count} of your moves`);

async function practise() {
  try {
    location.href = `${(await request("practice", {})).link}&${new URLSearchParams({ then: `/play${location.hash}` })}`;
  } catch (error) {
    tell(error.message);
  }
}

function invitation() {
  const { seat, deadline, practice } = state;
  const limit = deadline ? `Each move is due within ${deadline} seconds. Then what you have ready is sent, or else the move is passed.` : "There is no deadline.";
  const take = html("button", { class: "primary", onclick: () => call("observe", {}) }, practice ? "Begin" : "Take the seat");
  if (practice) return card("A guided first match", html("p", {}, "It is short, it shows you each control, and it counts for nothing. The rules stay at hand while you play."), take);
  const offer = !onward && html("button", { onclick: practise }, "Try a guided match first");
  return card(`Seat ${seat}`, hint(`Read the rules below first. Your thinking time starts when you take the seat. ${limit}`), html("div", { class: "buttons" }, take, offer));
}

async function play(fresh) {
  const wanted = await import(DESKS[fresh.controls?.desk ?? fresh.picture?.kind] ?? "./text.js");
  if (adopt(fresh.drafts) || !render || wanted !== desk) {
    withdrawQuestion();
    render = (desk = wanted).desk(root);
  }
  book.hidden = desk.hasManual;
  render(fresh);
  if (fresh.practice) guide(fresh);
}

async function present(fresh) {
  const sitsDown = fresh.joined && !state?.joined;
  state = fresh;
  if (state.done || state.over) stopSaving();
  due = state.seconds_left == null ? null : performance.now() + state.seconds_left * 1000;
  if (state.rulebook && !book.firstChild) show(book, html("details", { class: "card", open: true }, html("summary", {}, "The rules"), manual(state)));
  if (sitsDown) book.firstChild.open = false;
  missed.hidden = !(state.missed || state.sent_for);
  show(missed, state.sent_for > 0 && `The deadline has sent what you had ready for ${moves(state.sent_for)}. `, state.missed > 0 && `The deadline has passed ${moves(state.missed)} for you.`);
  link.hidden = !(onward && (state.practice || state.done || state.over));
  show(link, state.practice && !state.done ? "Skip the practice" : "Go on");
  if (state.joined && !state.closed) return play(state);
  render = null;
  show(root, state.closed ? card("Your seat", html("p", { id: "ending" }, state.closed)) : invitation());
}

let firstClicked = null;

/** The page is drawn anew between the two clicks of a double-click, so only a button made for it takes the second. */
function ignoreSecondClick(event) {
  const button = event.target.closest("button");
  const identity = button?.dataset.again;
  if (event.detail < 2) firstClicked = identity;
  else if (button && !(identity && identity === firstClicked)) {
    event.stopPropagation();
    event.preventDefault();
  }
}

link.href = onward || "";
addEventListener("click", ignoreSecondClick, true);
addEventListener("hashchange", () => location.reload());
for (const kind of ["click", "input"]) addEventListener(kind, () => setTimeout(() => render && state.practice && guide(state)));
setInterval(() => {
  const left = due == null ? null : Math.max(0, Math.ceil((due - performance.now()) / 1000));
  show(clock, left != null && `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")} left`);
}, 250);

for (let failed = false; failed || !state?.over; ) {
  try {
    const fresh = await nextState(failed ? "" : (state?.version ?? ""));
    if (failed) tell(null);
    if (failed || fresh.version !== state?.version || areNews(fresh.drafts)) await present(fresh);
    else if (fresh.closed) await sleep(5);
    failed = false;
  } catch (error) {
    if ([401, 403].includes(error.status)) {
      tell(state?.practice ? "This practice has ended, and you can open another." : error.message);
      // The table pauses just before it closes, and that promise no longer holds.
      if (state?.closed) show(root);
      link.hidden = !onward;
      if (!link.firstChild) show(link, "Go back");
      break;
    }
    if (!error.status) throw error;
    failed = true;
    tell("The server cannot be reached. Nothing is lost, and this page keeps trying.");
    await sleep(2);
  }
}
