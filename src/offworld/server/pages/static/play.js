// A person's seat. The token stays in the address's fragment, which no request carries and a reload keeps.

import { card, hint, html, show, sleep } from "./dom.js";

const DESKS = { castle: "./castle/desk.js", exploration: "./exploration.js" };

const token = location.hash.slice(1);
const drawer = token.slice(-8);
const [root, notice, missed, clock, book] = ["#desk", "#notice", "#missed", "#clock", "#book"].map((id) => document.querySelector(id));
let [state, desk, render, due] = [null, null, null, null];

async function request(path, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(path, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function tell(text) {
  notice.hidden = !text;
  show(notice, text);
}

/** What each world's desk is handed. */
const seat = {
  /** Says whether the table took the call. If not, the person is told why. */
  async call(tool, values) {
    try {
      const { text, is_error } = await request("/seat/call", { tool, arguments: values });
      tell(is_error && text);
      return is_error ? null : text;
    } catch (error) {
      tell(`The server did not answer, so try again. Sending a move twice plays it once. (${error.message})`);
      return null;
    }
  },
  /** Drafts are kept in the browser, so that a reload loses nothing. */
  recall: (name, otherwise) => JSON.parse(localStorage.getItem(`${drawer} ${name}`)) ?? otherwise,
  keep: (name, value) => localStorage.setItem(`${drawer} ${name}`, JSON.stringify(value)),
  forget: (name) => localStorage.removeItem(`${drawer} ${name}`),
};

/** A page of the rulebook, whose lines that begin with "# " are headings. */
const page = (text) =>
  text.split(/^# (.*)\n/m).map((part, index) => (index % 2 ? html("h3", {}, part) : part.trim() && html("pre", { class: "prose" }, part.trim())) || null);

async function present(fresh) {
  state = fresh;
  due = state.seconds_left == null ? null : performance.now() + state.seconds_left * 1000;
  if (state.rulebook && !book.firstChild) {
    const pages = [html("pre", { class: "prose" }, state.briefing), state.rulebook.map(page)];
    show(book, html("details", { class: "card", open: !state.joined }, html("summary", {}, "The rules"), pages));
  }
  missed.hidden = !state.missed;
  show(missed, `The deadline has passed ${state.missed === 1 ? "one of your moves" : `${state.missed} of your moves`} for you.`);
  if (state.closed || !state.joined) render = null;
  if (state.closed) {
    show(root, card("Your seat", html("pre", { class: "prose", id: "ending" }, state.closed)));
  } else if (!state.joined) {
    const limit = state.deadline ? ` Each move is due within ${state.deadline} seconds, or else it is passed.` : "";
    const start = () => seat.call("observe", {}).then(() => (book.firstChild.open = false));
    const button = html("button", { class: "primary", onclick: start }, "Take the seat");
    show(root, card(`Seat ${state.seat}`, hint(`Read the rules below first. Your clock starts when you take the seat.${limit}`), button));
  } else {
    const wanted = DESKS[state.controls?.desk ?? state.picture?.kind] ?? "./text.js";
    if (!render || wanted !== desk) render = (await import((desk = wanted))).desk(root, seat);
    render(state);
  }
}

setInterval(() => {
  const left = due == null ? null : Math.max(0, Math.ceil((due - performance.now()) / 1000));
  show(clock, left != null && `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")} left`);
}, 250);
// The page is drawn anew between the two clicks of a double-click, and the second would make the next move.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.again)")) return;
  event.stopPropagation();
  event.preventDefault();
}
addEventListener("click", ignoreSecondClick, true);
addEventListener("hashchange", () => location.reload());

for (let failed = false; !state?.over; ) {
  try {
    const fresh = await request(`/seat/state?${new URLSearchParams({ version: state?.version ?? "" })}`);
    if (failed) tell(null);
    failed = false;
    if (fresh.version !== state?.version) await present(fresh);
    else if (fresh.closed) await sleep(5);
  } catch (error) {
    if ([401, 403].includes(error.status)) {
      tell("This link is not good for any person's seat. Ask the operator for a new one.");
      break;
    }
    failed = true;
    tell("The server cannot be reached. Nothing is lost, and this page keeps trying.");
    await sleep(2);
  }
}
