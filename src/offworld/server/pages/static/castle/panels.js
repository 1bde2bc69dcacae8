// The pieces that a replay and a player's page share.

import { html, words } from "../dom.js";

export const RESOURCES = ["food", "water", "wood", "stone", "ore", "tools", "influence"];

export const spell = (goods = {}) =>
  Object.entries(goods).map(([resource, amount]) => `${amount} ${resource}`).join(", ") || "nothing";

export const chip = (seat) => html("span", { class: `chip ${seat}` }, html("span", {}, seat));

export function ending({ ending, winner }) {
  const how = { monument: "A monument is finished", survivor: "One colony is left", extinction: "No colony is left" };
  return `${how[ending] ?? "The last turn is played"}.${winner ? ` ${winner} wins.` : ""}`;
}

export function stock(colony) {
  const cell = (resource) => {
    const change = colony.income?.[resource];
    const trend = change ? `${change > 0 ? "+" : "\u2212"}${Math.abs(change)} a turn` : colony.income && "steady";
    return html("div", {}, html("dt", {}, resource), html("dd", {}, `${colony.stock[resource]}`), html("dd", { class: change < 0 ? "trend falling" : "trend" }, trend));
  };
  return html("dl", { class: "stock" }, RESOURCES.map(cell));
}

export function people(colony) {
  const folk = colony.people;
  const troubles = ["sick", "injured", "away", "hunger"].filter((name) => folk[name]).map((name) => `, ${name} ${folk[name]}`);
  const policies = Object.entries(colony.policies).map(([name, value]) => `${words(name)} ${value}`).join(", ");
  const facts = `Jobs ${colony.jobs}, housing ${colony.housing}, store ${colony.store}, defence ${colony.defence}; ${policies}.`;
  return html("p", { class: "hint" }, `People ${folk.population}: able ${folk.able}${troubles.join("")}. ${facts}`);
}

/** What a colony did last turn, and what befell it. */
export function events(colony) {
  const result = ({ order, code, text }) => {
    const verdict = { ok: "", missed: "too late, " }[code] ?? `refused (${words(code)}), `;
    return html("li", { class: code === "ok" ? "" : "refused" }, html("strong", {}, words(order)), `: ${verdict}${text}`);
  };
  const news = ({ topic, text }) => html("li", { class: `news ${topic}` }, text);
  const entry = (text) => html("li", { class: "hint" }, `Ledger: ${text}`);
  return html("ul", { class: "events" }, colony.results.map(result), colony.ledger.map(entry), colony.news.map(news));
}

/** What a colony said and agreed on its way to `now`. Offers are gone once answered, so `before` names their sender. */
export function saidBy(seat, now, before, turn) {
  return now.results.filter(({ code }) => code === "ok").flatMap(({ action }) => {
    const answered = [...(before?.offers ?? []), ...(before?.proposals ?? [])].find(({ id }) => id === (action.offer_id ?? action.proposal_id));
    const verb = action.accept ? "accepts" : "declines";
    const deed = {
      message: action.claim && `claims to have ${spell(action.claim)}`,
      diplomacy: { contact: "makes contact", declare_war: "declares war", alliance: "proposes an alliance", peace: "proposes peace" }[action.operation],
      trade_offer: `offers ${spell(action.give)} for ${spell(action.receive)}`,
      trade_respond: `${verb} the offer`,
      diplomacy_respond: `${verb} the ${answered?.operation ?? "proposal"}`,
      raid: "sends raiders",
    };
    const to = action.target_colony_id ?? answered?.sender;
    return action.kind in deed ? [{ turn, from: seat, to, deed: deed[action.kind], text: action.text ?? action.message }] : [];
  });
}

/** What reached a colony in one turn, as far as its own view shows. */
export function heardBy(seat, colony, turn) {
  const heard = (from, deed, text) => ({ turn, from, to: seat, deed, text });
  const fresh = (list) => list.filter((each) => (each.made_on ?? each.sent_on) === turn);
  return [
    ...fresh(colony.offers).map((offer) => heard(offer.sender, `offers ${spell(offer.give)} for ${spell(offer.receive)}`)),
    ...fresh(colony.proposals).map((proposal) => heard(proposal.sender, `proposes ${proposal.operation}`)),
    ...fresh(colony.inbox).map(({ sender, claim, text }) => heard(sender, Object.keys(claim).length > 0 && `claims to have ${spell(claim)}`, text)),
    ...colony.news.filter(({ topic }) => ["diplomacy", "trade"].includes(topic)).map(({ text }) => ({ turn, deed: text })),
  ];
}

/** Newest first. */
export function conversation(lines) {
  const line = ({ turn, from, to, deed, text }) =>
    html(
      "li",
      {},
      html("span", { class: "hint" }, `Turn ${turn} `),
      from && [chip(from), to && [" \u2192 ", chip(to)], " "],
      deed,
      text ? html("blockquote", { class: from }, text) : null,
    );
  return lines.length ? html("ol", { class: "talk" }, lines.toReversed().map(line)) : html("p", { class: "hint" }, "Nothing has been said.");
}
