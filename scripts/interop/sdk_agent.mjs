// Plays Castle through the TypeScript SDK: node sdk_agent.mjs MCP_CONFIG
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

// Long enough for its rival to be told "Waiting" three times in a row, which a client may take for a loop.
const SLOW_TURN = 3;
const SLOW_SECONDS = 85;

const { url, headers } = JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers.offworld;
const client = new Client({ name: "sdk-agent", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
await client.listTools();

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(result.content[0].text);
  return result.content[0].text;
}

let text = await call("observe");
while (!text.startsWith("Match over")) {
  if (text.startsWith("Waiting")) {
    text = await call("observe");
    continue;
  }
  const turn = Number(text.split(" ")[1]);
  if (turn === SLOW_TURN) await sleep(SLOW_SECONDS * 1000);
  text = await call("act", { turn, actions: [{ kind: "wait" }] });
}
console.log(text.split("\n")[0]);
await client.close();
