// Every structure, deposit and party, drawn from boxes and roofs. `currentColor` is the owner's colour.
// A point is (x, y, z): x and y in tiles from the tile's centre, and z in pixels above the ground.

import { svg } from "../dom.js";

export const HALF_WIDTH = 32;
export const HALF_HEIGHT = 18;

const OWNER = "currentColor";
const [PLASTER, STONE, TIMBER, DARK, GOLD] = ["#f3ead7", "#b9b6ae", "#a1764a", "#3b342e", "#f2c744"];

const at = ([x, y, z = 0]) => [(x - y) * HALF_WIDTH, (x + y) * HALF_HEIGHT - z];
const outline = (points) => points.map((point) => at(point).map((each) => each.toFixed(1))).join(" ");

/** `shade` darkens a face, or lightens it if negative, whatever its colour. */
const face = (points, fill, shade = 0) => [
  svg("polygon", { points: outline(points), fill }),
  shade !== 0 && svg("polygon", { points: outline(points), fill: shade > 0 ? "#000" : "#fff", opacity: Math.abs(shade) }),
];

const square = (x, y, w, d, z) => [[x - w, y - d, z], [x + w, y - d, z], [x + w, y + d, z], [x - w, y + d, z]];

function box(x, y, w, d, height, fill, base = 0, lid = fill) {
  const top = base + height;
  return [
    face([[x - w, y + d, base], [x + w, y + d, base], [x + w, y + d, top], [x - w, y + d, top]], fill, 0.08),
    face([[x + w, y - d, base], [x + w, y + d, base], [x + w, y + d, top], [x + w, y - d, top]], fill, 0.28),
    face(square(x, y, w, d, top), lid, -0.1),
  ];
}

const gable = (x, y, w, d, base, rise, fill = OWNER, end = PLASTER) => [
  face([[x - w, y - d, base], [x + w, y - d, base], [x + w, y, base + rise], [x - w, y, base + rise]], fill, 0.25),
  face([[x + w, y - d, base], [x + w, y + d, base], [x + w, y, base + rise]], end, 0.28),
  face([[x - w, y + d, base], [x + w, y + d, base], [x + w, y, base + rise], [x - w, y, base + rise]], fill),
];

const spire = (x, y, w, base, rise, fill = OWNER) => [
  face([[x - w, y + w, base], [x + w, y + w, base], [x, y, base + rise]], fill),
  face([[x + w, y - w, base], [x + w, y + w, base], [x, y, base + rise]], fill, 0.28),
];

const panel = (x, y, w, base, height, fill = DARK) =>
  face([[x - w, y, base], [x + w, y, base], [x + w, y, base + height], [x - w, y, base + height]], fill);

function line(from, to, stroke = DARK, width = 1.5) {
  const [[x1, y1], [x2, y2]] = [at(from), at(to)];
  return svg("line", { x1, y1, x2, y2, stroke, "stroke-width": width, "stroke-linecap": "round" });
}

function blob(point, rx, ry, fill) {
  const [cx, cy] = at(point);
  return svg("ellipse", { cx, cy, rx, ry, fill });
}

function flag(x, y, base, height) {
  const [left, top] = at([x, y, base + height]);
  const cloth = svg("path", { d: `M${left} ${top}l13 4l-13 4z`, fill: OWNER, stroke: "#fff", "stroke-width": 0.6 });
  return [line([x, y, base], [x, y, base + height]), cloth];
}

const corners = (reach) => [[-reach, -reach], [reach, -reach], [-reach, reach], [reach, reach]];
const cottage = (x, y, w, d, height, walls = PLASTER) => [
  box(x, y, w, d, height, walls),
  panel(x, y + d, 0.05, 0, height * 0.7),
  gable(x, y, w + 0.03, d + 0.04, height, 9, OWNER, walls),
];
const battlements = (base) => [-0.32, 0, 0.32].map((x) => box(x, 0, 0.09, 0.12, 4, STONE, base, OWNER));

function fir(x, y, scale) {
  const tier = (w, base) => spire(x, y, w * scale, base * scale, 15 * scale, "#2f6b45");
  return [line([x, y, 0], [x, y, 7], "#5b3f27", 2.5), tier(0.17, 5), tier(0.12, 13)];
}

function rock(x, y, w, rise, fill) {
  const top = [[x - w / 2, y + w / 3, rise], [x + w / 3, y + w / 3, rise], [x + w / 3, y - w / 2, rise * 1.1]];
  return [
    face([[x - w, y + w], [x + w, y + w], top[1], top[0]], fill),
    face([[x + w, y + w], [x + w, y - w], top[2], top[1]], fill, 0.3),
    face([...top, [x - w / 2, y - w / 2, rise * 1.05]], fill, -0.3),
  ];
}

function figure(x, y) {
  const [left, foot] = at([x, y]);
  const body = svg("path", { d: `M${left - 5} ${foot}l2-13h6l2 13z`, fill: OWNER, stroke: "#fff", "stroke-width": 1.2 });
  return [body, svg("circle", { cx: left, cy: foot - 16, r: 3.4, fill: "#f0cfa8", stroke: DARK, "stroke-width": 0.8 })];
}

const SPRITES = {
  headquarters: () => {
    const turret = ([x, y]) => [box(x, y, 0.08, 0.08, 20, STONE), spire(x, y, 0.11, 20, 11)];
    const [back, right, left, front] = corners(0.3);
    const keep = [box(0, 0, 0.16, 0.16, 17, PLASTER, 13), spire(0, 0, 0.2, 30, 15), flag(0, 0, 44, 13)];
    return [turret(back), box(0, 0, 0.3, 0.3, 13, STONE), panel(0, 0.3, 0.08, 0, 9), turret(right), turret(left), keep, turret(front)];
  },
  house: () => cottage(0, 0, 0.22, 0.17, 10),
  warehouse: () => [cottage(0, -0.08, 0.34, 0.2, 12, TIMBER), [-0.22, 0.22].map((x) => box(x, 0.27, 0.07, 0.07, 6, "#d9b273"))],
  farm: () => [
    face(square(0, 0, 0.37, 0.37, 1), "#8d6a3c"),
    [-0.27, -0.09, 0.09, 0.27].map((y) => line([-0.3, y, 3], [0.3, y, 3], "#ecd063", 3.4)),
  ],
  well: () => [
    box(0, 0, 0.16, 0.16, 6, STONE),
    face(square(0, 0, 0.11, 0.11, 6), "#3d9be0"),
    [-0.15, 0.15].map((x) => line([x, 0, 6], [x, 0, 19], "#5b3f27", 2)),
    gable(0, 0, 0.19, 0.11, 19, 5, OWNER, TIMBER),
  ],
  lumber_camp: () => [
    cottage(0, -0.2, 0.18, 0.12, 8, TIMBER),
    [[0.12, 3], [0.27, 3], [0.19, 8]].map(([y, z]) => [line([-0.24, y, z], [0.22, y, z], "#6d4a2a", 5.5), blob([0.24, y, z], 2.6, 2.8, "#ecd2a0")]),
  ],
  quarry: () => [
    box(-0.12, -0.14, 0.2, 0.16, 11, "#d9d7d0"),
    box(-0.16, 0.2, 0.12, 0.1, 5, "#d9d7d0"),
    line([0.26, 0.1], [0.26, 0.1, 27], OWNER, 3),
    line([0.26, 0.1, 27], [-0.2, 0.1, 22], OWNER, 3),
    line([-0.18, 0.1, 22], [-0.18, 0.1, 12]),
  ],
  mine: () => [rock(0, 0, 0.33, 17, "#77706b"), panel(0, 0.3, 0.15, 0, 13, OWNER), panel(0, 0.3, 0.1, 0, 10, "#16120f")],
  workshop: () => [cottage(0, 0, 0.27, 0.2, 11, "#c98d68"), box(-0.15, -0.02, 0.06, 0.06, 14, DARK, 16), blob([-0.15, -0.02, 36], 4, 3, "#e8e8e8")],
  market: () => [
    box(0, 0, 0.26, 0.2, 5, TIMBER),
    corners(0.26).map(([x, y]) => line([x, y], [x, y, 15])),
    [-0.24, -0.12, 0, 0.12, 0.24].map((x, stripe) => gable(x, 0, 0.06, 0.3, 14, 6, stripe % 2 ? "#fff" : OWNER, OWNER)),
  ],
  clinic: () => [
    box(0, 0, 0.27, 0.22, 17, "#ffffff", 0, OWNER),
    panel(0, 0.22, 0.14, 7, 4, "#c62828"),
    panel(0, 0.22, 0.05, 3, 12, "#c62828"),
  ],
  barracks: () => [cottage(0, 0, 0.35, 0.18, 12, "#77706b"), flag(-0.3, 0.33, 0, 30), flag(0.33, 0.33, 0, 30)],
  watchtower: () => [box(0, 0, 0.1, 0.1, 30, STONE), box(0, 0, 0.16, 0.16, 7, TIMBER, 30), spire(0, 0, 0.2, 37, 12)],
  wall: () => [box(0, 0, 0.42, 0.12, 13, STONE), battlements(13)],
  gate: () => [box(0, 0, 0.42, 0.12, 18, STONE), panel(0, 0.12, 0.16, 0, 13, "#5b3f27"), battlements(18)],
  monument: () => [
    box(0, 0, 0.36, 0.36, 5, PLASTER),
    box(0, 0, 0.26, 0.26, 6, OWNER, 5),
    box(0, 0, 0.12, 0.12, 42, PLASTER, 11),
    spire(0, 0, 0.12, 53, 14, GOLD),
  ],

  food: () =>
    [[-0.17, -0.1], [0.18, -0.1], [0.02, 0.18]].map(([x, y]) => [
      blob([x, y, 4], 8, 6, "#4f8a3d"),
      [[-0.05, 0.05, 6], [0.06, -0.04, 7], [0.03, 0.03, 3]].map(([dx, dy, z]) => blob([x + dx, y + dy, z], 1.7, 1.7, "#ffd9ec")),
    ]),
  wood: () => [fir(-0.2, -0.14, 1), fir(0.2, -0.16, 0.8), fir(0.02, 0.2, 0.95)],
  stone: () => [rock(-0.08, -0.08, 0.2, 11, "#c4c3bf"), rock(0.18, 0.2, 0.11, 6, "#c4c3bf")],
  ore: () => [rock(0, 0, 0.23, 11, "#5c5560"), [[-0.08, 0.2, 4], [0.17, 0.02, 6], [0, 0, 12]].map((point) => blob(point, 2.4, 2, GOLD))],

  plot: () => svg("polygon", { points: outline(square(0, 0, 0.46, 0.46, 0)), fill: OWNER, "fill-opacity": 0.62, stroke: OWNER, "stroke-width": 1.5 }),
  unfinished: () => [
    corners(0.3).map(([x, y]) => line([x, y], [x, y, 19], "#6d4a2a", 1.6)),
    svg("polygon", { points: outline(square(0, 0, 0.3, 0.3, 16)), fill: "none", stroke: "#6d4a2a", "stroke-width": 1.4 }),
  ],
  damaged: () => [
    svg("path", { d: "M12-38l10 17h-20z", fill: GOLD, stroke: DARK, "stroke-width": 1.4, "stroke-linejoin": "round" }),
    svg("path", { d: "M12-32v5.5M12-23.8v.1", stroke: DARK, "stroke-width": 2, "stroke-linecap": "round" }),
  ],
  burning: () => [
    svg("path", { d: "M0 2C-19 0-17-18-10-27C-8-20-5-20-3-24C-1-31-3-38 3-46C5-34 17-28 16-14C15-4 9 2 0 2Z", fill: "#f4511e", stroke: "#7a1f06" }),
    svg("path", { d: "M0 1C-9 0-9-10-4-16C-2-12 1-16 2-25C6-18 10-14 9-8C8-3 5 1 0 1Z", fill: "#ffe14d" }),
  ],
  scout: () => [blob([0, 0], 9, 4.5, "#0004"), figure(0, 0), flag(0.12, -0.12, 0, 28)],
  raid: () => [
    svg("ellipse", { rx: 22, ry: 12, fill: "#0006", stroke: "#fff", "stroke-width": 1.5, "stroke-dasharray": "4 3" }),
    [[-0.2, 0.1], [0.1, -0.2], [0.14, 0.14]].map(([x, y]) => [figure(x, y), line([x + 0.1, y - 0.1], [x + 0.13, y - 0.13, 29], "#fff", 1.6)]),
  ],
};

export const sprite = (name, attributes = {}) => svg("use", { href: `#sprite-${name}`, ...attributes });

/** Puts the drawings in the document, once, for `sprite` to refer to. */
export function defineSprites() {
  const drawings = Object.entries(SPRITES).map(([name, draw]) => svg("g", { id: `sprite-${name}` }, draw()));
  document.body.append(svg("svg", { class: "sprites", "aria-hidden": "true" }, svg("defs", {}, drawings)));
}

const TALL = ["headquarters", "monument", "watchtower", "burning"];

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: TALL.includes(name) ? "-42 -69 84 84" : "-28 -41 56 56", "aria-hidden": "true" }, sprite(name));

export const SPRITE_NAMES = Object.keys(SPRITES);
