// The official TypeScript client, driven by lines of JSON: node client.mjs ENDPOINT MODE [TOKEN]
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [endpoint, mode, token] = process.argv.slice(2);
const client = new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode } });
const authProvider = token ? { token: async () => token } : undefined;
await client.connect(new StreamableHTTPClientTransport(new URL(endpoint), { authProvider }));

// Once it has the list, the client checks each result against its tool's output schema.
const { tools } = await client.listTools();
console.log(JSON.stringify({ protocol: client.getNegotiatedProtocolVersion(), tools }));

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
