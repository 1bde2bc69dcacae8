// The seasons of a match, in words and as a strip of turns.

import { svg } from "../dom.js";

/** The weather of the turn that is open, and the next bad spell. */
export function outlook({ calendar, forecast, ending, turn, turns }) {
  if (ending || !calendar.length) return forecast;
  const [next] = calendar;
  const last = Math.min(next.last, turns);
  return next.first <= turn ? `Weather: ${next.name} through turn ${last}.` : `Weather: mild, ${next.name} on turns ${next.first}\u2013${last}.`;
}

/** A band for each spell. `x` places the moment after a turn, in the `unit` of the picture around it. */
export function bands(calendar, turns, x, attributes, unit = "") {
  return calendar.filter(({ first }) => first <= turns).map(({ name, first, last }) => {
    const [left, right] = [x(first - 1), x(Math.min(last, turns))];
    const title = svg("title", {}, `${name}, turns ${first}\u2013${Math.min(last, turns)}`);
    return svg("rect", { class: "spell", "data-weather": name, x: left + unit, width: right - left + unit, ...attributes }, title);
  });
}

/** With a `moment`, the strip has a cursor after that turn. */
export function calendarStrip(calendar, turns, moment = null) {
  const x = (turn) => (100 * turn) / turns;
  const spells = calendar.filter(({ first }) => first <= turns);
  const label = ({ name, first, last }) => svg("text", { x: `${x((first - 1 + Math.min(last, turns)) / 2)}%`, y: 20 }, name);
  const described = spells.map(({ name, first, last }) => `${name} ${first} to ${last}`).join(", ");
  return spells.length > 0 && svg(
    "svg",
    { class: "calendar", role: "img", "aria-label": `Seasons: ${described}` },
    svg("rect", { class: "year", width: "100%", height: 8 }),
    bands(spells, turns, x, { height: 8 }, "%"),
    spells.map(label),
    moment != null && svg("line", { class: "cursor", x1: `${x(moment)}%`, x2: `${x(moment)}%`, y1: -3, y2: 11 }),
  );
}
