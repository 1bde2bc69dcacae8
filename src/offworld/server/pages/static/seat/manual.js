// The briefing and the rulebook, as the server words them for a person.

import { html } from "../dom.js";

const LONGEST_TITLE = 28;

/** A page of the rulebook, whose lines that begin with "# " are headings. */
const page = (text) =>
  text.split(/^# (.*)\n/m).map((part, index) => (index % 2 ? html("h3", {}, part) : part.trim() && html("pre", { class: "prose" }, part.trim())) || null);

export function manual({ briefing, rulebook }) {
  const pages = rulebook.map((text) => html("div", { class: "page" }, page(text)));
  const jump = (text, index) => {
    const [title] = text.match(/[^#\s][^\n:,]*/) ?? [""];
    const onclick = () => pages[index].scrollIntoView({ container: "nearest" });
    return html("button", { class: "small", onclick }, `${index + 1}. ${title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}\u2026` : title}`);
  };
  const contents = pages.length > 1 && html("div", { class: "buttons" }, rulebook.map(jump));
  return html("div", { class: "manual", tabindex: 0 }, contents, briefing.split("\n").map((text) => html("p", {}, text)), pages);
}
