// What a person has written and not sent. The server keeps it, so that any browser with the seat's link has it.

import { show, sleep } from "../dom.js";
import { request, tell } from "./connection.js";

const PAUSE_SECONDS = 0.25;
const RETRY_SECONDS = 2;

const status = document.querySelector("#saved");
// The values are JSON text, so that no caller can change one in place.
let values = new Map();
// The values that this page's changes rest on, and those that the server is known to have, at its `revision`.
let [basis, server, revision] = [new Map(), new Map(), -1];
const unsaved = new Set();
let [saving, isOver] = [false, false];

const textIn = (map, name) => map.get(name) ?? "null";
const asTexts = (kept) => new Map(Object.entries(kept.values).map(([name, value]) => [name, JSON.stringify(value)]));

export const recall = (name, otherwise) => JSON.parse(textIn(values, name)) ?? otherwise;

export function keep(name, value) {
  const text = JSON.stringify(value ?? null);
  if (text === textIn(values, name)) return;
  values.set(name, text);
  if (isOver) return;
  unsaved.add(name);
  if (!saving) save();
}

export const forget = (name) => keep(name, null);

/** Leaves calls with the server, by the names of moves. When the deadline of one comes, the server makes its call. */
export const leaveReady = (calls) => keep("ready", calls);

/** Whether these drafts have another browser's changes, and this page has none of its own on their way. */
export function areNews(kept) {
  if (!kept || saving || unsaved.size || kept.revision < revision) return false;
  return kept.revision > revision || [...server.keys(), ...basis.keys()].some((name) => textIn(server, name) !== textIn(basis, name));
}

/** Takes the server's drafts if they are news, and says whether it did. */
export function adopt(kept) {
  if (!areNews(kept)) return false;
  [values, basis, server, revision] = [asTexts(kept), asTexts(kept), asTexts(kept), kept.revision];
  return true;
}

/** After the last move there is nothing to keep, and the server may be gone. */
export function stopSaving() {
  isOver = true;
  unsaved.clear();
  status.hidden = true;
}

const changes = () => Object.fromEntries([...unsaved].map((name) => [name, recall(name, null)]));

const send = (sent, keepalive) => request(`drafts?revision=${revision}`, sent, keepalive);
const wouldOverwrite = (name) => ![basis, values].some((own) => textIn(own, name) === textIn(server, name));

/** Says whether this page's changes are to be sent. */
function settleClash() {
  if (![...unsaved].some(wouldOverwrite)) return true;
  if (confirm("Another browser has changed what you are writing. Load its version? Cancel keeps this page's, and drops the other.")) {
    stopSaving();
    location.reload();
    return false;
  }
  for (const name of unsaved) basis.set(name, textIn(server, name));
  return true;
}

async function save() {
  saving = true;
  show(status, "Saving");
  while (unsaved.size) {
    await sleep(PAUSE_SECONDS);
    if (isOver || !settleClash()) break;
    const sent = changes();
    try {
      const { newer } = await send(sent);
      if (newer) {
        [server, revision] = [asTexts(newer), newer.revision];
        continue;
      }
      revision += 1;
      for (const [name, value] of Object.entries(sent)) {
        for (const map of [basis, server]) map.set(name, JSON.stringify(value));
        if (JSON.stringify(value) === values.get(name)) unsaved.delete(name);
      }
    } catch (error) {
      show(status, "Not saved");
      // Sending the same again cannot help, so it waits for the next change.
      if (error.status < 500) {
        tell(`What you have written is not saved. ${error.message}`);
        break;
      }
      await sleep(RETRY_SECONDS);
    }
  }
  saving = false;
  if (!unsaved.size) show(status, "Saved");
}

addEventListener("pagehide", () => unsaved.size && ![...unsaved].some(wouldOverwrite) && send(changes(), true).catch(() => {}));
addEventListener("beforeunload", (event) => unsaved.size && status.textContent === "Not saved" && event.preventDefault());
