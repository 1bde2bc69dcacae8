// Builds elements from values. Text always becomes a text node, so no player's words can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces an element's children. Lists are flattened, and false, null and undefined are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const card = (title, ...children) => html("section", { class: "card" }, html("h2", {}, title), children);
export const hint = (...text) => html("p", { class: "hint" }, text);
export const words = (name) => name.replaceAll("_", " ");
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
