// The turns worth going to, in rows under the slider.

import { html } from "../dom.js";

const TITLES = { refusal: "refusals", death: "deaths", costly: "costly decisions" };

/** Each is a `kind`, a `turn` and its `text`. A rival has one only where it dies out. */
function markersOf({ frames, notes }, seats, explained) {
  const last = frames.at(-1).moment;
  const ofFrame = ({ moment: turn, picture }, index) =>
    Object.entries(picture.colonies).flatMap(([seat, { people, results = [], news = [] }]) => {
      if (!frames[index - 1]?.picture.colonies[seat].people.population) return [];
      const refused = seats.includes(seat) ? results.filter(({ code }) => code !== "ok") : [];
      const deaths = seats.includes(seat) ? news.filter(({ text }) => text === "a colonist died").length : 0;
      return [
        ...refused.map(({ text }) => ({ kind: "refusal", turn, text: `${seat} was refused: ${text}` })),
        (deaths > 0 || !people.population) && { kind: "death", turn, text: people.population ? `${seat} lost ${deaths} of its people` : `${seat} died out` },
      ];
    });
  // A note bears the moment before the turn on which it was made.
  const ofNote = ({ seat, kind, moment, text }) =>
    kind === "mistake" && seats.includes(seat) && { kind: "refusal", turn: Math.min(moment + 1, last), text: `${seat}: ${text}` };
  const costly = seats.flatMap((seat) => (explained.get(seat) ?? []).map(({ turn, played }) => ({ kind: "costly", turn, text: `${seat}'s costly decision: ${played}` })));
  return [...frames.flatMap(ofFrame), ...notes.map(ofNote), ...costly].filter(Boolean);
}

/** For `seats`, over `turns`. `explained` has the moments that Explain found, by seat. */
export function markerRows(playback, seats, explained, turns, onSeek) {
  const kinds = Map.groupBy(markersOf(playback, seats, explained), ({ kind }) => kind);
  const marker = ([turn, own]) => {
    const label = `Turn ${turn}: ${[...new Set(own.map(({ text }) => text))].join("; ")}`;
    const button = html("button", { type: "button", title: label, "aria-label": label, onclick: () => onSeek(turn) });
    button.style.left = `${(100 * turn) / turns}%`;
    return button;
  };
  const shown = Object.keys(TITLES).filter((kind) => kinds.has(kind));
  return [
    shown.map((kind) => html("div", { class: `markers ${kind}` }, [...Map.groupBy(kinds.get(kind), ({ turn }) => turn)].map(marker))),
    shown.length > 0 && html("p", { class: "hint marker-key" }, shown.map((kind) => html("span", { class: kind }, TITLES[kind]))),
  ];
}
