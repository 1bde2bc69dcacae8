// A match, live or replayed. The turn and the fog are in the address, so that any moment has a link.

import { poll, requestJson } from "../contact.js";
import { card, hint, html, show } from "../dom.js";
import { calendarStrip, outlook } from "./calendar.js";
import { curves } from "./curves.js";
import { CastleMap, legend } from "./map.js";
import { markerRows } from "./markers.js";
import { agenda, dangers, ending, events, fact, knack, people, scoreParts, seated, stock } from "./panels.js";
import { pactList, scoreboard } from "./standings.js";
import { conversation, heardBy, saidBy } from "./talk.js";

const POLL_SECONDS = 1.5;
const PLAY_SECONDS = 0.45;
const NOTE_TITLES = { reasoning: "Reasoning", text: "Said", notes: "Notes" };

const root = document.querySelector("#watch");
const account = document.querySelector("#account");
const seats = JSON.parse(root.dataset.seats);
const tested = Object.keys(seats).filter((seat) => seats[seat].tested);
// These are by seat. The operator's view is that of the seat "".
const [playbacks, loading, failures, explained] = [new Map(), new Map(), new Map(), new Map()];
let [fog, wanted, playing] = ["", null, null];
let map, charts;

const parts = Object.fromEntries(["map", "calendar", "markers", "scores", "turn", "pacts", "talk", "charts"].map((name) => [name, html("div", { id: name })]));
const status = html("p", { class: "status", id: "status" });
const halt = html("p", { class: "notice", id: "halt", role: "status", hidden: true });
const slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Turn", oninput: () => seek(Number(slider.value)) });
const playButton = html("button", { type: "button", class: "primary play", onclick: togglePlay }, "Play");
const fogChoice = html(
  "select",
  { id: "fog", onchange: () => look(fogChoice.value, wanted) },
  html("option", { value: "" }, "everything"),
  Object.keys(seats).map((seat) => html("option", { value: seat }, `what ${seat} sees`)),
);

const playback = () => playbacks.get(fog);
const lastMoment = () => playback().frames.at(-1).moment;
/** With no turn chosen, a live match follows its latest turn and a finished one shows its end. */
const shownIndex = () => playback().frames.findLastIndex(({ moment }) => moment <= (wanted ?? Infinity));

/** Fetches what is new. A reply is drawn only if its view is still the one chosen. */
async function fetchNews(seat) {
  const known = playbacks.get(seat);
  let fresh, failure;
  try {
    fresh = await requestJson(`${root.dataset.playback}?${new URLSearchParams({ seat, version: known?.version ?? "" })}`);
  } catch (error) {
    failure = `This match cannot be read. ${error.message}`;
  }
  if (!fresh && failure === failures.get(seat)) return;
  failures.set(seat, failure);
  if (fresh) {
    const { frames, notes } = fresh.whole ? { frames: [], notes: [] } : known;
    playbacks.set(seat, { ...fresh, frames: [...frames, ...fresh.frames], notes: [...notes, ...fresh.notes] });
  }
  if (seat === fog) redraw();
}

/** A view has one request at a time, so no reply can overtake another. */
function load(seat) {
  if (!playbacks.get(seat)?.finished && !loading.has(seat)) loading.set(seat, fetchNews(seat).finally(() => loading.delete(seat)));
  return loading.get(seat);
}

function look(seat, turn) {
  [fog, fogChoice.value, wanted] = [seat, seat, turn];
  // The account holds the truth, so it is no part of what a colony sees.
  if (account) account.hidden = Boolean(fog);
  redraw();
  load(seat);
}

/** Until the chosen view has come, no other stands in for it. */
function redraw() {
  const hasEnded = playback()?.finished && "live" in root.dataset;
  const news = failures.get(fog) ?? playback()?.halt ?? (hasEnded && ["The match has ended. ", html("button", { type: "button", onclick: () => location.reload() }, "Load its whole account")]);
  halt.hidden = !news;
  show(halt, news);
  root.classList.toggle("awaited", !playback());
  slider.disabled = !playback();
  if (playback()) drawTimeline();
  else show(status, failures.get(fog) ? "Nothing to show." : fog ? `Loading what ${fog} sees.` : "Loading the match.");
  seek(wanted);
}

function seek(turn) {
  wanted = turn;
  if (playback()) {
    wanted = turn == null || (turn >= lastMoment() && !playback().finished) ? null : Math.max(0, Math.min(turn, lastMoment()));
    draw();
  }
  // Browsers limit how often the address may change, and scrubbing would pass that.
  clearTimeout(seek.timer);
  seek.timer = setTimeout(() => {
    const place = Object.entries({ turn: wanted, fog: fog || null }).filter(([, value]) => value != null);
    history.replaceState(null, "", `#${new URLSearchParams(place)}`);
  }, 100);
}

function step(change) {
  if (!playback()) return;
  const { frames } = playback();
  seek(frames[Math.max(0, Math.min(frames.length - 1, shownIndex() + change))].moment);
}

function togglePlay() {
  const atEnd = () => playback() && shownIndex() === playback().frames.length - 1;
  if (!playing && atEnd()) seek(0);
  playing = playing ? clearInterval(playing) : setInterval(() => (atEnd() ? togglePlay() : step(1)), PLAY_SECONDS * 1000);
  show(playButton, playing ? "Pause" : "Play");
}

function drawTimeline() {
  const measures = { Score: (colony) => colony.score, Population: (colony) => colony.people.population };
  charts = Object.entries(measures).map(([title, read]) => curves(title, playback().frames, read, tested, seek));
  show(parts.charts, charts.map((chart) => chart.element));
  const { calendar, turns } = playback().frames[0].picture;
  slider.max = playback().finished ? lastMoment() : turns;
  show(parts.calendar, calendarStrip(calendar, Number(slider.max)));
  show(parts.markers, markerRows(playback(), fog ? [fog] : tested, explained, Number(slider.max), seek));
}

function draw() {
  const { frames, notes, waiting } = playback();
  const index = shownIndex();
  const { moment, picture } = frames[index];
  const before = frames[index - 1];
  const latest = index === frames.length - 1;
  map ??= new CastleMap(picture);
  if (!map.element.isConnected) show(parts.map, map.element);
  map.draw(picture);
  slider.value = moment;
  charts.forEach((chart) => chart.point(moment));
  show(
    status,
    html("strong", {}, moment ? `After turn ${moment} of ${picture.turns}.` : "At the start."),
    ` ${outlook(picture)}`,
    picture.parties.filter(({ target }) => target).map(({ owner, target }) => html("span", { class: "wrong" }, ` ${owner} marches on ${target}.`)),
    picture.ending && ` ${ending(picture)}`,
    latest && waiting.length > 0 && ` Waiting for ${waiting.join(", ")}.`,
  );
  show(parts.scores, card("Scores", scoreboard(picture, seats)));
  const played = (note) => (before && note.moment >= before.moment && note.moment < moment) || (latest && note.moment === moment);
  const colonies = Object.entries(picture.colonies).filter(([seat]) => before?.picture.colonies[seat].people.population ?? true);
  show(parts.turn, colonies.map(([seat]) => colonyCard(seat, picture, notes.filter((note) => note.seat === seat && played(note)))));
  const hasPacts = Object.values(picture.colonies)[0].records;
  show(parts.pacts, hasPacts && card("Pacts", pactList(frames.slice(0, index + 1).map((frame) => frame.picture))));
  show(parts.talk, card("Talk and treaties", conversation(talkUpTo(index))));
}

function colonyCard(seat, picture, notes) {
  const colony = picture.colonies[seat];
  const note = ({ kind, text }) =>
    kind in NOTE_TITLES ? html("blockquote", { class: `thought ${seat}` }, html("b", {}, `${NOTE_TITLES[kind]}: `), text) : html("p", { class: "refused" }, text);
  const state = [stock(colony), people(colony), scoreParts(colony), knack(colony), agenda(colony, picture.turn)];
  const ahead = !picture.ending && [dangers(colony), fact("Asked now for", colony.alerts ?? [], "; ")];
  return card(seated(seat, seats[seat]), state, ahead, events(colony), notes.map(note));
}

function talkUpTo(index) {
  const { frames } = playback();
  return frames.slice(1, index + 1).flatMap((frame, before) => {
    const [{ picture, moment }, earlier] = [frame, frames[before].picture];
    frame.talk ??= Object.entries(picture.colonies)
      .filter(([seat]) => earlier.colonies[seat].people.population)
      .flatMap(([seat, { results, news }]) => [...saidBy(seat, results, earlier, picture, moment), ...(fog ? heardBy(seat, picture, news, moment) : [])]);
    return frame.talk;
  });
}

function fromAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const turn = Number.parseInt(place.get("turn"), 10);
  return look(Object.hasOwn(seats, place.get("fog")) ? place.get("fog") : "", Number.isNaN(turn) ? null : turn);
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, summary")) return;
  if (event.key === " " && event.target.matches("button")) return;
  const jump = event.shiftKey ? 10 : 1;
  const act = { ArrowLeft: () => step(-jump), ArrowRight: () => step(jump), Home: () => seek(0), End: () => seek(Infinity), " ": togglePlay }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

const stepButton = (label, text, change) => html("button", { type: "button", "aria-label": label, onclick: () => step(change) }, text);
const transport = html(
  "div",
  { class: "transport" },
  [playButton, stepButton("Previous turn", "\u2190", -1), stepButton("Next turn", "\u2192", 1)],
  html("div", { class: "scrubber" }, slider, parts.calendar, parts.markers),
  html("label", {}, "Show ", fogChoice),
);
const keys = hint("Arrow keys step, with Shift by ten; Space plays and pauses. The address is a link to this turn.");
const left = html("div", { class: "stack" }, html("div", { class: "card" }, status, parts.map, transport, keys), parts.turn, legend());
show(root, halt, html("div", { class: "split" }, left, html("div", { class: "stack" }, parts.scores, parts.charts, parts.pacts, parts.talk)));
fromAddress();
addEventListener("keydown", onKey);
addEventListener("hashchange", fromAddress);
account?.addEventListener("click", ({ target }) => target.matches("a") && scrollTo(0, 0));
document.addEventListener("explained", ({ detail }) => {
  explained.set(detail.seat, detail.moments);
  redraw();
});
// It waits for no reply, since a slow one for a view that was left must not hold up the one that is shown.
poll(POLL_SECONDS, () => void load(fog));
