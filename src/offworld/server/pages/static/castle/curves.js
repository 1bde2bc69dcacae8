// One measure of each colony over the turns, with a cursor at the turn that is shown.

import { html, svg } from "../dom.js";
import { bands } from "./calendar.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 170, 36, 26, 8, 20];
const LABEL_GAP = 11;

export function curves(title, frames, read, tested, onSeek) {
  const seats = Object.keys(frames[0].picture.colonies);
  const series = seats.map((seat) => frames.map(({ picture }) => read(picture.colonies[seat])));
  const [low, high] = [Math.min(0, ...series.flat()), Math.max(1, ...series.flat())];
  const { calendar, turns } = frames[0].picture;
  const x = (turn) => LEFT + ((WIDTH - LEFT - RIGHT) * turn) / turns;
  const y = (value) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * (value - low)) / (high - low);

  // Each line is named at its end, so that colour is not the only sign of whose it is.
  let floor = -Infinity;
  const ends = seats.map((seat, index) => [seat, y(series[index].at(-1))]).sort((one, other) => one[1] - other[1]);
  const names = ends.map(([seat, height]) => {
    floor = Math.max(height + 4, floor + LABEL_GAP);
    return svg("text", { x: x(frames.at(-1).moment) + 4, y: floor }, seat);
  });
  const cursor = svg("line", { class: "cursor", y1: TOP, y2: HEIGHT - BOTTOM });
  const chart = svg(
    "svg",
    { class: "curves", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title} over the turns` },
    bands(calendar, turns, x, { y: TOP, height: HEIGHT - TOP - BOTTOM }),
    [low, Math.round((low + high) / 2), high].map((value) => [
      svg("line", { class: "grid", x1: LEFT, x2: x(turns), y1: y(value), y2: y(value) }),
      svg("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, `${value}`),
    ]),
    [0, Math.round(turns / 2), turns].map((turn) => svg("text", { x: x(turn), y: HEIGHT - 5, "text-anchor": "middle" }, `${turn}`)),
    seats.map((seat, index) => svg("polyline", { class: `${seat} ${tested.includes(seat) ? "bold" : ""}`, points: series[index].map((value, at) => [x(frames[at].moment), y(value)]).join(" ") })),
    names,
    cursor,
  );
  chart.addEventListener("click", (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
    onSeek(Math.round(((point.x - LEFT) / (WIDTH - LEFT - RIGHT)) * turns));
  });
  return {
    element: html("section", { class: "card" }, html("h2", {}, title), chart),
    point: (turn) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(turn))),
  };
}
