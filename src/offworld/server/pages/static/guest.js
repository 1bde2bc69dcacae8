// A guest's page: how far they have got, and the way into their next match. The server decides which that is.

import { card, hint, html, show } from "./dom.js";

const UNREACHABLE = "The server does not answer just now. Nothing is lost, and your link stays good. Try again later.";
const WORDS = { "not begun": "later", begun: "begun", finished: "played", closed: "closed" };

const notice = document.getElementById("notice");
const matches = document.getElementById("matches");

/** Null if it fails, which the notice then explains. */
async function ask(path, method) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
  const answer = await fetch(path, { method, headers })
    .then((response) => response.json())
    .catch(() => ({ error: UNREACHABLE }));
  notice.hidden = !answer.error;
  notice.textContent = answer.error ?? "";
  return answer.error ? null : answer;
}

function way(label, path, primary) {
  async function onclick({ target }) {
    target.disabled = true;
    const answer = await ask(path, "POST");
    target.disabled = false;
    if (answer?.link) location.assign(`${answer.link}&then=${encodeURIComponent(location.pathname + location.hash)}`);
    else if (answer) load();
  }
  return html("button", { class: primary && "primary", onclick }, label);
}

function nextMatch({ name, worlds, states, next, practise_first }) {
  if (next == null) return card("That was the last match", html("p", {}, `Thank you, ${name}. All your play is recorded, and you can close this page.`));
  const world = worlds[next % worlds.length];
  const begun = states[next] === "begun";
  const ways = [way(begun ? "Go on with the match" : "Begin the match", "/guest/play", !practise_first), way("Play the guided match", "/guest/practice", practise_first)];
  return card(
    `Match ${next + 1} of ${states.length}: ${world}`,
    practise_first && html("p", {}, `${world} is new to you. The guided match shows how it is played. It is short, and does not count.`),
    html("div", { class: "buttons" }, practise_first ? ways.reverse() : ways),
    hint("A match counts once it is begun, and cannot be restarted or skipped. Play it to its end, however it goes."),
    hint("There is no time limit. Stop whenever you like: this link brings you back to the same turn, in any browser, so keep it to yourself."),
    hint("Use paper and a pencil if you like, but no other program and nobody's help."),
  );
}

function progress({ name, worlds, states, next }) {
  const played = states.filter((state) => state === "finished").length;
  const cell = (index) => html("td", { class: index === next ? "mark" : states[index] === "finished" ? "right" : "hint" }, index === next && states[index] !== "begun" ? "next" : WORDS[states[index]]);
  const row = (_, round) => html("tr", {}, html("th", { scope: "row" }, round + 1), worlds.map((_, index) => cell(round * worlds.length + index)));
  return card(
    `${name} has played ${played} of ${states.length}`,
    html("progress", { max: states.length, value: played, "aria-label": "Matches played" }),
    html("table", { class: "plain rounds" }, html("tr", {}, ["Round", ...worlds].map((title) => html("th", { scope: "col" }, title))), Array.from({ length: states.length / worlds.length }, row)),
    states.includes("closed") && hint("A closed match was ended by whoever sent the link. It has no score."),
  );
}

async function load() {
  const seen = await ask("/guest/progress", "GET");
  show(matches, seen && [nextMatch(seen), progress(seen)]);
}

// It is also fired when Back brings the page out of the browser's cache.
addEventListener("pageshow", load);
addEventListener("hashchange", load);
