// What a person has written and not sent. The server keeps it, so that any browser with the seat's link has it.

import { show, sleep } from "../dom.js";
import { request, tell } from "./connection.js";

const PAUSE_SECONDS = 0.25;
const RETRY_SECONDS = 2;

const status = document.querySelector("#saved");
// The values are JSON text, so that no caller can change one in place.
const values = new Map();
const unsaved = new Set();
let [revision, saving, isOver] = [-1, false, false];

export const recall = (name, otherwise) => JSON.parse(values.get(name) ?? "null") ?? otherwise;

export function keep(name, value) {
  const text = JSON.stringify(value ?? null);
  if (text === (values.get(name) ?? "null")) return;
  values.set(name, text);
  if (isOver) return;
  unsaved.add(name);
  if (!saving) save();
}

export const forget = (name) => keep(name, null);

/** Leaves calls with the server, by the names of moves. When the deadline of one comes, the server makes its call. */
export const leaveReady = (calls) => keep("ready", calls);

/** Takes the server's drafts if another browser has changed them, and says whether it did. */
export function adopt(kept) {
  if (!kept || saving || unsaved.size || kept.revision <= revision) return false;
  revision = kept.revision;
  values.clear();
  for (const [name, value] of Object.entries(kept.values)) values.set(name, JSON.stringify(value));
  return true;
}

/** After the last move there is nothing to keep, and the server may be gone. */
export function stopSaving() {
  isOver = true;
  unsaved.clear();
  status.hidden = true;
}

const changes = () => Object.fromEntries([...unsaved].map((name) => [name, recall(name, null)]));

async function save() {
  saving = true;
  show(status, "Saving");
  while (unsaved.size) {
    await sleep(PAUSE_SECONDS);
    if (isOver) break;
    const sent = changes();
    try {
      await request("drafts", sent);
      revision += 1;
      for (const [name, value] of Object.entries(sent)) if (JSON.stringify(value) === values.get(name)) unsaved.delete(name);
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

addEventListener("pagehide", () => unsaved.size && request("drafts", changes(), true).catch(() => {}));
addEventListener("beforeunload", (event) => unsaved.size && status.textContent === "Not saved" && event.preventDefault());
