// What colonies said to each other, and the pacts that they made.

import { hint, html } from "../dom.js";
import { chip, spell } from "./panels.js";

const OPERATIONS = { contact: "makes contact", declare_war: "declares war", alliance: "proposes an alliance", peace: "proposes peace" };
const VERDICTS = { kept: "kept", broken: "broken", impossible: "void" };

const claims = (claim = {}) => Object.keys(claim).length > 0 && `claims to have ${spell(claim)}`;
const offers = (pact) => (pact ? `offers pact ${pact.id}: ${pact.promises.map(({ text }) => text).join("; ")}` : "offers a pact");
export const partnerOf = (pact, seat) => (pact.sender === seat ? pact.recipient : pact.sender);

/**
 * What a colony said and agreed in one turn. Offers are gone once answered, so the picture from `before` names their
 * sender. Only the operator's picture has `statements`, which hold the truth.
 */
export function saidBy(seat, results, before, now, turn) {
  const colony = before?.colonies[seat];
  const truths = (now.statements ?? []).filter(({ sender }) => sender === seat).map(({ truth }) => truth);
  return results.filter(({ code }) => code === "ok").flatMap(({ action, text }) => {
    const answered = colony && [...colony.offers, ...colony.proposals].find(({ id }) => id === (action.offer_id ?? action.proposal_id));
    const pact = before?.pacts.find(({ id }) => id === action.pact_id);
    const verb = action.accept ? "accepts" : "declines";
    const deed = {
      message: claims(action.claim),
      diplomacy: OPERATIONS[action.operation],
      trade_offer: `offers ${spell(action.give)} for ${spell(action.receive)}`,
      trade_respond: `${verb} the offer`,
      diplomacy_respond: `${verb} the ${answered?.operation ?? "proposal"}`,
      pact_offer: offers(now.pacts.find(({ id }) => text.endsWith(` ${id}`))),
      pact_respond: `${verb} pact ${action.pact_id}`,
      break_pact: `${text === "withdrawn" ? "withdraws" : "breaks"} pact ${action.pact_id}`,
      raid: "sends raiders",
    };
    const to = action.target_colony_id ?? answered?.sender ?? (pact && partnerOf(pact, seat));
    const truth = deed.message && truths.shift();
    const belied = truth && Object.fromEntries(Object.entries(truth).filter(([name, amount]) => amount !== action.claim[name]));
    return action.kind in deed ? [{ turn, from: seat, to, deed: deed[action.kind], text: action.text ?? action.message, belied }] : [];
  });
}

/** What reached a colony in one turn, as far as its own view shows. */
export function heardBy(seat, picture, news, turn) {
  const colony = picture.colonies[seat];
  const heard = (from, deed, text) => ({ turn, from, to: seat, deed, text });
  const fresh = (list) => list.filter((each) => (each.made_on ?? each.sent_on) === turn && each.sender !== seat);
  return [
    ...fresh(colony.offers).map((offer) => heard(offer.sender, `offers ${spell(offer.give)} for ${spell(offer.receive)}`)),
    ...fresh(colony.proposals).map((proposal) => heard(proposal.sender, `proposes ${proposal.operation}`)),
    ...fresh(picture.pacts).map((pact) => heard(pact.sender, offers(pact))),
    ...fresh(colony.inbox).map(({ sender, claim, text }) => heard(sender, claims(claim), text)),
    ...news.filter(({ topic }) => ["diplomacy", "trade", "pact", "monument"].includes(topic)).map(({ text }) => ({ turn, deed: text })),
  ];
}

/** All that one colony said and heard, from the frames that it saw. */
export function talkOf(seat, frames) {
  return frames.slice(1).flatMap(({ picture, moment }, index) => {
    const [before, { results, news }] = [frames[index].picture, picture.colonies[seat]];
    return before.colonies[seat].people.population ? [...saidBy(seat, results, before, picture, moment), ...heardBy(seat, picture, news, moment)] : [];
  });
}

/** Newest first. */
export function conversation(lines) {
  const verdict = (belied) =>
    Object.keys(belied).length ? html("strong", { class: "truth wrong" }, ` False: it has ${spell(belied)}.`) : html("span", { class: "truth right" }, " True.");
  const line = ({ turn, from, to, deed, text, belied }) =>
    html(
      "li",
      {},
      html("span", { class: "hint" }, `Turn ${turn} `),
      from && [chip(from), to && [" \u2192 ", chip(to)], " "],
      deed,
      belied && [".", verdict(belied)],
      text ? html("blockquote", { class: from }, text) : null,
    );
  return lines.length ? html("ol", { class: "talk" }, lines.toReversed().map(line)) : hint("Nothing has been said.");
}

export function fate({ agreed_on, ended_on, open_through, promises }) {
  if (!agreed_on) return `offered, open through turn ${open_through}`;
  if (!ended_on) return `in force since turn ${agreed_on}`;
  const breakers = new Set(promises.filter(({ verdict }) => verdict === "broken").map(({ maker }) => maker));
  const how = breakers.size ? `broken by ${[...breakers].join(" and ")}` : promises.every(({ verdict }) => verdict === "kept") ? "fulfilled" : "ended";
  return `${how} on turn ${ended_on}`;
}

export function promises(pact) {
  const promise = ({ text, verdict }) => html("li", {}, text, verdict in VERDICTS && [" ", html("span", { class: `verdict ${verdict}` }, VERDICTS[verdict])]);
  return html("ul", { class: "promises" }, pact.promises.map(promise));
}

export const record = ({ kept, broken }) => `${kept} kept, ${broken} broken`;
