// The tables of a replay that set the colonies side by side, and the list of their pacts.

import { hint, html } from "../dom.js";
import { chip, seated, stages } from "./panels.js";
import { fate, promises } from "./talk.js";

/** Each column is a title, a class and what it shows of a colony. */
function table(picture, columns) {
  const heading = html("tr", {}, columns.map(([title, name]) => html("th", { class: name === "number" && name }, title)));
  const row = ([seat, colony]) => html("tr", {}, columns.map(([, name, read]) => html("td", { class: name }, read(colony, seat))));
  return html("table", { class: "plain" }, heading, Object.entries(picture.colonies).map(row));
}

export function scoreboard(picture, seats) {
  const ties = (colony) => {
    const tied = Object.entries(colony.relations).filter(([, relation]) => ["allied", "war"].includes(relation));
    return colony.people.population ? tied.map(([other, relation]) => `${relation} ${other}`).join(", ") : "died out";
  };
  const [{ monument }] = Object.values(picture.colonies);
  const columns = [
    ["colony", "name", (_, seat) => seated(seat, seats[seat])],
    monument ? ["monument", "hint", (colony) => [stages(colony.monument), html("div", {}, ties(colony))]] : ["ties", "hint", ties],
    ["people", "number", (colony) => `${colony.people.population}`],
    ["score", "number", (colony) => html("strong", {}, `${colony.score}`)],
  ];
  const announced = Object.values(picture.colonies).length === 1 ? Object.entries(Object.values(picture.colonies)[0].announced ?? {}) : [];
  return [table(picture, columns), announced.map(([rival, stage]) => hint(chip(rival), ` has announced stage ${stage} of its monument.`))];
}

/** The public records, and every pact of `pictures` as it last stood. Offers are left to the talk. */
export function pactList(pictures) {
  const now = pictures.at(-1);
  const agreed = new Map(pictures.flatMap(({ pacts }) => pacts.filter(({ agreed_on }) => agreed_on).map((pact) => [pact.id, pact])));
  const latest = (pact) => pact.ended_on ?? pact.agreed_on;
  const pacts = [...agreed.values()].sort((one, other) => latest(other) - latest(one));
  const item = (pact) =>
    html("li", {}, chip(pact.sender), " ", chip(pact.recipient), ` ${pact.id} `, html("span", { class: "hint" }, fate(pact)), promises(pact));
  const records = Object.entries(Object.assign({}, ...Object.values(now.colonies).map((colony) => colony.records))).sort();
  const tally = ([seat, { kept, broken }]) => html("span", {}, chip(seat), ` ${kept} `, html("span", { class: broken > 0 && "wrong" }, `/ ${broken}`));
  return [
    html("p", { class: "records hint" }, "Promises kept / broken", records.map(tally)),
    pacts.length ? html("ol", { class: "talk" }, pacts.map(item)) : hint("No pact has been made."),
  ];
}
