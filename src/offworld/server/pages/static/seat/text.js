// The desk for a world with no pictures: the observation, and a form for each call.

import { card, html, show } from "../dom.js";
import { call } from "./connection.js";
import { keep, recall } from "./drafts.js";

export function desk(root) {
  const [observation, reply] = [html("pre", { class: "prose" }), html("pre", { class: "prose" })];
  const [tool, schema] = [html("select", { "aria-label": "Tool" }), html("pre", { class: "prose hint" })];
  const values = html("textarea", { rows: 5, "aria-label": "Arguments as JSON", oninput: () => keep("arguments", values.value) });
  values.value = recall("arguments", "{}");
  const send = async () => show(reply, await call(tool.value, values.value));
  show(root, card("Observation", observation), card("Call a tool", tool, schema, values, html("button", { class: "primary", onclick: send }, "Call"), reply));

  return (state) => {
    show(observation, state.observation);
    if (tool.options.length) return;
    show(tool, state.tools.map(({ name }) => html("option", {}, name)));
    tool.onchange = () => show(schema, JSON.stringify(state.tools[tool.selectedIndex]));
    tool.onchange();
  };
}
