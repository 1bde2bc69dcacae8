// The briefing and the rulebook, as the server words them for a person.

import { html } from "../dom.js";

/** A page of the rulebook, whose lines that begin with "# " are headings. */
const page = (text) =>
  text.split(/^# (.*)\n/m).map((part, index) => (index % 2 ? html("h3", {}, part) : part.trim() && html("pre", { class: "prose" }, part.trim())) || null);

export const manual = ({ briefing, rulebook }) =>
  html("div", { class: "manual", tabindex: 0 }, html("pre", { class: "prose briefing" }, briefing), rulebook.map((text) => html("div", { class: "page" }, page(text))));
