// Runs the MCP conformance scenarios against a seat: node conformance.mjs MCP_CONFIG
// The suite cannot send a token, so a proxy adds it. Host and Origin pass through as they are.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";

const SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"];

const { url, headers } = JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers.offworld;
const proxy = createServer((incoming, outgoing) => {
  const options = { method: incoming.method, headers: { ...incoming.headers, ...headers } };
  incoming.pipe(request(url, options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))));
}).listen(0, "127.0.0.1");
await once(proxy, "listening");

let failed = false;
for (const scenario of SCENARIOS) {
  const words = ["server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`, "--scenario", scenario];
  const suite = spawn(`${import.meta.dirname}/node_modules/.bin/conformance`, words, { stdio: "inherit" });
  const [status] = await once(suite, "exit");
  failed ||= status !== 0;
}
process.exit(failed ? 1 : 0);
