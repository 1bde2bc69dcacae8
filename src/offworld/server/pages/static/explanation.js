// Asks for a seat's findings, and lists them. Other scripts hear of them from the document's `explained` event, whose
// `detail` has the keys of `offworld explain --json`, such as `seat` and `moments`.

import { requestJson } from "./contact.js";
import { hint, html, show } from "./dom.js";

const root = document.querySelector("#explanation");
const findings = root.querySelector(".findings");
const buttons = root.querySelectorAll("button");

const entry = (link, ...text) => html("li", {}, link, html("div", {}, text));
const part = (sentence, entries) => sentence && [html("p", {}, sentence), entries.length > 0 && html("ol", { class: "entries" }, entries)];

function list({ moments, idle_probes: probes, missed_rules: rules, method, words }) {
  const moment = ({ turn, played, better }, index) =>
    entry(
      html("a", { href: `#turn=${turn}`, onclick: () => scrollTo(0, 0) }, `Turn ${turn}`),
      html("strong", {}, `It ${words.costs[index]}.`),
      html("p", {}, html("b", { class: "wrong" }, "Played: "), played),
      html("p", {}, html("b", { class: "right" }, `${words.better[index]}: `), better),
    );
  const probe = ({ round, number, probe: text }) =>
    entry(html("a", { href: `#probe-${round}-${number}` }, `Round ${round}, probe ${number}`), html("code", {}, text));
  const rule = ({ rule: name, truth }, index) => entry(html("strong", {}, name), words.missed[index], html("p", {}, `The truth: ${truth}`));
  return [part(words.moments, moments.map(moment)), part(words.rules, rules.map(rule)), part(words.probes, probes.map(probe)), hint(method)];
}

async function explain(seat) {
  buttons.forEach((each) => {
    each.disabled = true;
    each.setAttribute("aria-pressed", each.value === seat);
  });
  show(findings, hint("Working it out. A match of Castle takes about 15 seconds."));
  try {
    const found = await requestJson(`${root.dataset.source}?${new URLSearchParams({ seat })}`);
    show(findings, list(found));
    document.dispatchEvent(new CustomEvent("explained", { detail: found }));
  } catch (error) {
    show(findings, html("p", { class: "notice" }, error.message));
  }
  buttons.forEach((each) => (each.disabled = false));
}

buttons.forEach((each) => each.addEventListener("click", () => explain(each.value)));
