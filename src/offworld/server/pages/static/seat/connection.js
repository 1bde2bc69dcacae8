// The way to a seat. Its token stays in the address's fragment, which no request carries and a reload keeps.

import { show } from "../dom.js";

const [token, ...rest] = location.hash.slice(1).split("&");
const then = URL.parse(new URLSearchParams(rest.join("&")).get("then") ?? "", location.origin);

/** The page of this server that the link names for afterwards, if any. */
export const onward = rest.length > 0 && then?.origin === location.origin && then.href;

/** What it throws has a `status`. With `keepalive`, the request outlives the page. */
export async function request(path, body, keepalive = false) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  let response, answer;
  try {
    response = await fetch(`/seat/${path}`, body ? { method: "POST", headers, body: JSON.stringify(body), keepalive } : { headers });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error("The server did not answer, so try again. Sending a move twice plays it once."), { status: 503 });
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export function tell(text) {
  const notice = document.querySelector("#notice");
  notice.hidden = !text;
  show(notice, text);
}

/** The reply, if the table took the call. If not, the person is told why. */
export async function call(tool, values) {
  try {
    const { text, is_error } = await request("call", { tool, arguments: values });
    tell(is_error && text);
    return is_error ? null : text;
  } catch (error) {
    tell(error.message);
    return null;
  }
}

let past = { version: "", frames: [] };

/** The seat's state, once it is no longer of this `version`. Its `frames` are all the pictures that the seat has had. */
export async function nextState(version) {
  const { past: news, ...state } = await request(`state?${new URLSearchParams({ version, past: past.version })}`);
  if (news) past = { version: news.version, frames: [...(news.whole ? [] : past.frames), ...news.frames] };
  return { ...state, frames: past.frames };
}
