// What a replay and a player's page both show of one colony.

import { hint, html, words } from "../dom.js";

export const RESOURCES = ["food", "water", "wood", "stone", "ore", "tools", "influence"];

export const spell = (goods = {}) =>
  Object.entries(goods).map(([resource, amount]) => `${amount} ${resource}`).join(", ") || "nothing";

const signed = (number) => `${number < 0 ? "\u2212" : "+"}${Math.abs(number)}`;

export const chip = (seat) => html("span", { class: `chip ${seat}` }, html("span", {}, seat));

/** A seat's chip and its player, who is marked if it is under test. */
export const seated = (seat, { player, label, tested }) => [chip(seat), " ", html("span", { title: player }, label), tested && [" ", html("span", { class: "tested" }, "under test")]];

export function ending({ ending, winner }) {
  const how = { monument: "A monument is finished", survivor: "One colony is left", extinction: "No colony is left" };
  return `${how[ending] ?? "The last turn is played"}.${winner ? ` ${winner} wins.` : ""}`;
}

export function stock(colony) {
  const cell = (resource) => {
    const change = colony.income?.[resource];
    const trend = change ? `${signed(change)} a turn` : colony.income && "steady";
    return html("div", {}, html("dt", {}, resource), html("dd", {}, `${colony.stock[resource]}`), html("dd", { class: change < 0 ? "trend falling" : "trend" }, trend));
  };
  return html("dl", { class: "stock" }, RESOURCES.map(cell));
}

export function people(colony) {
  const { people: folk, growth } = colony;
  const troubles = ["sick", "injured", "away", "hunger"].filter((name) => folk[name]).map((name) => `, ${name} ${folk[name]}`);
  const halted = folk.population >= colony.housing ? ", but no room" : colony.policies.rationing === "tight" ? ", but rationed" : "";
  const birth = growth ? ` Growth ${growth.progress} of ${growth.per_birth} to the next colonist${halted}.` : "";
  const attack = colony.attack == null ? "" : `, attack ${colony.attack}`;
  const policies = Object.entries(colony.policies).map(([name, value]) => `${words(name)} ${value}`).join(", ");
  const facts = `Jobs ${colony.jobs}, housing ${colony.housing}, store ${colony.store}, defence ${colony.defence}${attack}; ${policies}.`;
  return hint(`People ${folk.population}: able ${folk.able}${troubles.join("")}.${birth} ${facts}`);
}

/** A line with a title, or nothing if it has no items. */
export const fact = (title, items, separator = ", ") => items.length > 0 && hint(html("b", {}, `${title} `), items.join(separator));

export const knack = (colony) => fact("Knack per extractor", Object.entries(colony.knack).map(([resource, change]) => `${signed(change)} ${resource}`));

export const scoreParts = (colony) =>
  fact("Score", Object.entries(colony.parts ?? {}).filter(([, points]) => points).map(([part, points]) => `${part} ${points}`));

export function dangers(colony) {
  const warn = (text) => html("p", { class: "danger" }, text);
  return [
    colony.threats.map(({ sender, arrives_on }) => warn(`Raiders of ${sender} arrive on turn ${arrives_on}.`)),
    colony.unpaid.length > 0 && warn(`Upkeep went unpaid in ${colony.unpaid.join(", ")}, which cuts this turn's output.`),
  ];
}

/** An order that may stand in a queue, in words. */
export function queuedText(action) {
  const texts = {
    build: () => `Build ${action.structure}${action.x == null ? "" : ` at ${action.x},${action.y}`}`,
    scout: () => `Send a scout to ${action.x},${action.y}`,
    demolish: () => `Demolish ${action.structure_id}`,
    raid: () => `Raid ${action.target_colony_id}`,
    set_policy: () => `Set ${action.policy} to ${action.value}`,
    set_jobs: () => `Staff ${action.first?.join(", ") || "as usual"}${action.paused?.length ? `; pause ${action.paused.join(", ")}` : ""}`,
  };
  return words(texts[action.kind]());
}

/** Who works where, and what the colony will do unless it is told otherwise. */
export function agenda(colony, turn) {
  if (!colony.standing) return null;
  const { douse, repair, gather, keep, quiet } = colony.standing;
  const job = ({ kind, posts, staffed, paused }) => `${words(kind)} ${paused ? "paused" : staffed < posts ? `${staffed} of ${posts}` : posts}`;
  const standing = [douse && "douse", repair && "repair", gather !== "nothing" && `gather ${gather}`, Object.keys(keep).length && `keep ${spell(keep)}`, quiet && "quiet"];
  return [
    fact("Staffed", colony.staffing.filter(({ posts, paused }) => posts || paused).map(job)),
    fact("Standing", standing.filter(Boolean), "; "),
    fact("Queue", colony.queue.map(({ action, from_turn }) => queuedText(action) + (from_turn > turn ? ` from turn ${from_turn}` : "")), "; "),
  ];
}

/** What a colony did in one turn, and what befell it. Alike lines are counted. */
export function events({ results = [], ledger = [], news = [] }) {
  const result = ({ order, code, text }) => {
    const verdict = { ok: "", missed: "too late, " }[code] ?? `refused (${words(code)}), `;
    return { name: code === "ok" ? "" : "refused", title: words(order), text: `: ${verdict}${text}` };
  };
  const lines = [
    ...results.map(result),
    ...ledger.map((text) => ({ name: "hint", text: `Ledger: ${text}` })),
    ...news.map(({ topic, text }) => ({ name: `news ${topic}`, text })),
  ];
  const item = ([{ name, title, text }, ...more]) =>
    html("li", { class: name }, title && html("strong", {}, title), text, more.length > 0 && ` (\u00d7${more.length + 1})`);
  return html("ul", { class: "events" }, [...Map.groupBy(lines, (line) => JSON.stringify(line)).values()].map(item));
}

/** A mark for each stage of a monument. */
export function stages({ stages, begun, working }) {
  const mark = (stage) => html("i", { class: stage < working ? "built" : stage < begun && "begun" });
  const label = `${working} of ${stages} stages working${begun > working ? `, ${begun} begun` : ""}`;
  return html("span", { class: "stages", role: "img", title: label, "aria-label": label }, [...Array(stages).keys()].map(mark));
}
