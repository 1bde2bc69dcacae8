// Asks for the charts of a report's section when it is first opened.

import { requestJson } from "./contact.js";
import { hint, show } from "./dom.js";

async function draw(place) {
  const address = place.dataset.chart;
  delete place.dataset.chart;
  try {
    // The server has escaped every name in it, as it does in a page.
    place.innerHTML = (await requestJson(address)).svg;
  } catch (error) {
    show(place, hint(error.message));
  }
}

const drawOpened = () => document.querySelectorAll("details[open] [data-chart]").forEach(draw);
document.addEventListener("toggle", drawOpened, true);
drawOpened();
