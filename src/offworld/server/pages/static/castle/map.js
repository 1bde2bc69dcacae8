// The isometric map. Tiles are made once; each picture changes their classes and redraws what stands on them.

import { hint, html, show, svg, words } from "../dom.js";
import { HALF_HEIGHT, HALF_WIDTH, SPRITE_NAMES, defineSprites, icon, sprite } from "./sprites.js";

const GROUND = { "?": "unknown", L: "land", R: "river", l: "land dim", r: "river dim" };
const DIAMOND = `0,${-HALF_HEIGHT} ${HALF_WIDTH},0 0,${HALF_HEIGHT} ${-HALF_WIDTH},0`;
const HEADROOM = 62;
const DRAG_PIXELS = 5;
const MARKS = "A faded structure is unstaffed, paused or dry. A gold number is a monument's stage, and a red ring a headquarters that raiders are bound for.";

export const xy = (picture, cell) => [cell % picture.size, Math.floor(cell / picture.size)];

/** What is known of a cell, in words. */
export function describe(picture, cell) {
  const ground = picture.ground[cell];
  const facts = [];
  for (const each of picture.structures.filter((structure) => structure.cell === cell)) {
    const details = [
      each.state !== "standing" && each.state,
      each.stage && `stage ${each.stage}`,
      each.idle,
      each.condition != null && `condition ${each.condition}`,
      each.ready_in && `ready in ${each.ready_in}`,
    ];
    facts.push([`${each.owner} ${words(each.kind)}${each.id ? ` ${each.id}` : ""}`, ...details.filter(Boolean)].join(", "));
  }
  for (const [place, resource, amount] of picture.deposits) if (place === cell) facts.push(`${amount} ${resource}`);
  if (!facts.length) facts.push({ "?": "unexplored", L: "free land", R: "river" }[ground.toUpperCase()]);
  for (const party of picture.parties) if (party.cell === cell) facts.push(`${party.owner} ${party.errand} party${party.target ? ` bound for ${party.target}` : ""}`);
  if ("lr".includes(ground)) facts.push("as last seen");
  return `${xy(picture, cell)}: ${facts.join("; ")}`;
}

export class CastleMap {
  constructor(picture, onChoose = null) {
    defineSprites();
    this.picture = picture;
    this.onChoose = onChoose;
    this.chosen = null;
    this.pointed = null;
    this.tiles = [...picture.ground].map((_, cell) => svg("polygon", { points: DIAMOND, transform: this.place(cell), "data-cell": cell }));
    this.routes = svg("g", { class: "routes" });
    this.things = svg("g", { class: "things" });
    this.marks = svg("g", { class: "marks" });
    this.canvas = svg(
      "svg",
      { class: `map ${picture.biome}`, role: "application", "aria-label": "Map", tabindex: onChoose && 0 },
      this.edges(),
      svg("g", { class: "tiles" }, this.tiles),
      this.routes,
      this.things,
      this.marks,
    );
    this.caption = html("p", { class: "caption", "aria-live": "polite" }, "Point at a cell to read it.");
    const button = (label, text, onclick) => html("button", { type: "button", "aria-label": label, onclick }, text);
    const zoom = [
      button("Zoom in", "+", () => this.zoom(1 / 1.4)),
      button("Zoom out", "\u2212", () => this.zoom(1.4)),
      button("Show the whole map", "All", () => this.frame(this.tiles.keys())),
    ];
    this.element = html("div", { class: "board" }, this.canvas, html("div", { class: "board-foot" }, this.caption, html("div", { class: "buttons" }, zoom)));
    this.frame(this.tiles.keys());
    this.listen();
  }

  centre(cell) {
    const [x, y] = xy(this.picture, cell);
    return [(x - y) * HALF_WIDTH, (x + y) * HALF_HEIGHT];
  }

  place(cell) {
    return `translate(${this.centre(cell)})`;
  }

  /** The island's two near sides, with the coordinates along them. */
  edges() {
    const { size } = this.picture;
    const [wide, middle, bottom] = [size * HALF_WIDTH, (size - 1) * HALF_HEIGHT, (2 * size - 1) * HALF_HEIGHT];
    const side = (x, name) => svg("path", { class: name, d: `M${x} ${middle}L0 ${bottom}v22L${x} ${middle + 22}z` });
    const label = (cell, dx, text) => svg("text", { class: "axis", transform: this.place(cell), x: dx, y: 24 }, text);
    const steps = [...Array(size).keys()];
    return [
      side(-wide, "cliff"),
      side(wide, "cliff shaded"),
      steps.map((x) => label((size - 1) * size + x, -16, x ? `${x}` : "x 0")),
      steps.map((y) => label(y * size + size - 1, 16, y ? `${y}` : "y 0")),
    ];
  }

  draw(picture, reach = []) {
    this.picture = picture;
    this.canvas.dataset.weather = picture.weather ?? "";
    this.read(this.pointed);
    const inReach = new Set(reach);
    this.tiles.forEach((tile, cell) => {
      const [x, y] = xy(picture, cell);
      const classes = `${GROUND[picture.ground[cell]]}${(x + y) % 2 ? " odd" : ""}${inReach.has(cell) ? " reach" : ""}`;
      if (tile.getAttribute("class") !== classes) tile.setAttribute("class", classes);
    });
    const standing = [
      ...picture.deposits.map(([cell, resource]) => [cell, "", sprite(resource)]),
      ...picture.structures.map((each) => [each.cell, each.owner, structure(each)]),
    ];
    const depth = ([cell]) => this.centre(cell)[1];
    const drawn = standing.sort((one, other) => depth(one) - depth(other));
    const fires = picture.structures.filter((each) => ["burning", "damaged"].includes(each.state));
    const onTop = [
      ...fires.map((each) => [each.cell, "", sprite(each.state)]),
      ...picture.structures.filter((each) => each.kind === "headquarters").map((each) => [each.cell, each.owner, badge(each.owner)]),
      ...picture.structures.filter((each) => each.stage).map((each) => [each.cell, each.owner, stageMark(each.stage)]),
      ...picture.parties.map((party) => [party.cell, party.owner, sprite(party.errand, { transform: "scale(1.25)" })]),
    ];
    const put = ([cell, owner, drawing]) =>
      svg("g", { transform: this.place(cell), "data-cell": cell, class: `${owner} ${"lr".includes(picture.ground[cell]) ? "dim" : ""}` }, drawing);
    show(this.things, [...drawn, ...onTop].map(put));
    const route = ({ owner, cell, goal }) => svg("path", { class: owner, d: `M${this.centre(cell)}L${this.centre(goal)}` });
    const threatened = ({ kind, owner }) =>
      kind === "headquarters" && (picture.colonies[owner]?.threats.length || picture.parties.some(({ target }) => target === owner));
    const ring = ({ cell }) => svg("ellipse", { class: "threat", transform: this.place(cell), rx: 1.5 * HALF_WIDTH, ry: 1.5 * HALF_HEIGHT });
    show(this.routes, picture.structures.filter(threatened).map(ring), picture.parties.filter((party) => party.goal != null).map(route));
  }

  read(cell) {
    this.pointed = cell;
    if (cell != null) show(this.caption, describe(this.picture, cell));
  }

  /** Outlines the chosen cell, and dashes those with an order. */
  mark(chosen, ordered) {
    this.chosen = chosen;
    const outline = (cell, name) => svg("polygon", { points: DIAMOND, transform: this.place(cell), class: name });
    show(this.marks, ordered.map((cell) => outline(cell, "ordered")), chosen != null && outline(chosen, "chosen"));
  }

  /** Fits the view to these cells. */
  frame(cells) {
    const centres = [...cells].map((cell) => this.centre(cell));
    const [xs, ys] = [centres.map(([x]) => x), centres.map(([, y]) => y)];
    const [left, right] = [Math.min(...xs) - HALF_WIDTH - 6, Math.max(...xs) + HALF_WIDTH + 6];
    const [top, bottom] = [Math.min(...ys) - HEADROOM, Math.max(...ys) + HALF_HEIGHT + 28];
    this.look([left, top, right - left, bottom - top]);
  }

  look(box) {
    this.box = box;
    this.canvas.setAttribute("viewBox", box.join(" "));
  }

  zoom(factor) {
    const [left, top, width, height] = this.box;
    if (width * factor < 200 || width * factor > 4000) return;
    this.look([left + (width * (1 - factor)) / 2, top + (height * (1 - factor)) / 2, width * factor, height * factor]);
  }

  listen() {
    const cellOf = (event) => {
      const target = event.target.closest("[data-cell]");
      return target && Number(target.dataset.cell);
    };
    let grip = null;
    this.canvas.addEventListener("pointerdown", (event) => {
      grip = { x: event.clientX, y: event.clientY, box: this.box, moved: false };
    });
    this.canvas.addEventListener("pointermove", (event) => {
      this.read(cellOf(event) ?? this.pointed);
      if (!grip || !event.buttons) return;
      const [dx, dy] = [event.clientX - grip.x, event.clientY - grip.y];
      grip.moved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
      const scale = this.canvas.getScreenCTM().a;
      if (grip.moved) this.look([grip.box[0] - dx / scale, grip.box[1] - dy / scale, ...grip.box.slice(2)]);
    });
    this.canvas.addEventListener("click", (event) => {
      if (!grip?.moved && cellOf(event) != null) this.onChoose?.(cellOf(event));
    });
    this.canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step || !this.onChoose) return;
      event.preventDefault();
      const { size, structures } = this.picture;
      const [x, y] = xy(this.picture, this.chosen ?? structures[0].cell).map((each, axis) => Math.max(0, Math.min(size - 1, each + step[axis])));
      this.onChoose(y * size + x);
    });
  }
}

function structure({ kind, state, idle }) {
  const unfinished = state === "unfinished";
  return [sprite("plot", { opacity: idle && 0.3 }), sprite(kind, { opacity: (unfinished || idle) && 0.45 }), unfinished && sprite("unfinished")];
}

const badge = (owner) => [
  svg("rect", { class: "badge", x: -13, y: 4, width: 26, height: 17, rx: 8 }),
  svg("text", { class: "badge-text", y: 17 }, owner),
];

const stageMark = (stage) => [svg("circle", { class: "stage", cy: 10, r: 8.5 }), svg("text", { class: "stage-text", y: 14.5 }, `${stage}`)];

export function legend() {
  const entries = SPRITE_NAMES.filter((name) => name !== "plot").map((name) => html("li", {}, icon(name), words(name)));
  return html("details", { class: "card legend" }, html("summary", {}, "Key to the map"), html("ul", { class: "c1" }, entries), hint(MARKS));
}
