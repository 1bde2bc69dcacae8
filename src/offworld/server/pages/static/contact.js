// Contact with the server. The page says when it is lost, and requests wait until it is back.

import { show, sleep } from "./dom.js";

const CHECK_SECONDS = 3;
const PATIENCE_SECONDS = 20;
// Polling a slow page takes no more than this share of the server's time.
const BUSIEST = 0.1;
const GONE = "The server does not answer, so this page may be out of date. It goes on when the server is back.";
const RESTARTED = "The server has restarted, so this page may be out of date. Open the new sign-in link in another tab, and it goes on.";

const notice = document.querySelector("#contact");

/** Says what is wrong, and gives whether all is well. */
async function check() {
  const answer = await fetch("/contact", { signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000) })
    .then((response) => response.json())
    .catch(() => null);
  const trouble = answer ? notice.dataset.reader === "operator" && !answer.signed_in && RESTARTED : GONE;
  if (notice.textContent !== (trouble || "")) show(notice, trouble);
  notice.hidden = !trouble;
  return !trouble;
}

/** The `status` and `text` of the server's answer, however long it is away. */
export async function request(address, headers = {}) {
  for (;;) {
    try {
      const response = notice.hidden && (await fetch(address, { headers }));
      // A proxy answers with 502 and above for a server that is gone.
      if (response && response.status !== 401 && response.status < 502) return { status: response.status, text: await response.text() };
    } catch {}
    if (notice.hidden) await check();
    await sleep(1);
  }
}

/** The server's JSON, or null if it has nothing new. It throws the server's refusal. */
export async function requestJson(address) {
  const { status, text } = await request(address);
  if (status === 204) return null;
  if (status >= 500) throw new Error("The server failed. Its output says why.");
  const answer = JSON.parse(text);
  if (status >= 400) throw new Error(answer.error);
  return answer;
}

/** Repeats `action` while the page is in view. */
export async function poll(seconds, action, share = BUSIEST) {
  for (let took = 0; ; ) {
    await sleep(Math.min(Math.max(seconds, took / share), PATIENCE_SECONDS));
    const start = performance.now();
    if (!document.hidden) await action();
    took = (performance.now() - start) / 1000;
  }
}

poll(CHECK_SECONDS, check, Infinity);
