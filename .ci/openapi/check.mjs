// Validates openapi.json, then holds the host's real responses against it. It also
// writes them to responses.ts, for tsc to hold against the generated types.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";

const read = () => JSON.parse(readFileSync("openapi.json", "utf8"));
const validator = new Validator();
assert.deepEqual(await validator.validate(read()), { valid: true });
assert.equal(validator.version, "3.1");
assert.equal((await new Validator().validate({ ...read(), info: {} })).valid, false);
const api = validator.resolveRefs();

// That validator does not look inside schemas, so Ajv's strict mode does.
const ajv = new Ajv({ strict: true });
for (const schema of Object.values(api.components.schemas)) ajv.compile(schema);

const host = spawn(process.argv[2], ["-http", "127.0.0.1:0"], { stdio: ["ignore", "ignore", "pipe"], timeout: 120_000 });
process.on("exit", () => host.kill());
const { endpoint, token } = await new Promise((resolve, reject) => {
  let token;
  host.on("exit", () => reject(new Error("the host ended before it served")));
  createInterface({ input: host.stderr }).on("line", (line) => {
    token ??= line.match(/^bearer token: (\S+)/)?.[1];
    if (line.startsWith("serving ")) resolve({ endpoint: line.slice("serving ".length), token });
  });
});

function send(method, path, body, headers) {
  return fetch(new URL(path, endpoint), {
    method,
    body: JSON.stringify(body),
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers },
  });
}

const typed = [];
const statuses = new Set();

async function expect(status, method, route, { path = route, body, headers } = {}) {
  const response = await send(method, path, body, headers);
  assert.equal(response.status, status, `${method} ${path}`);
  const type = response.headers.get("Content-Type");
  const { schema } = api.paths[route][method].responses[status].content[type];
  const answer = await response.json();
  assert.ok(ajv.validate(schema, answer), `${status} from ${path}: ${ajv.errorsText()}`);
  assert.ok(!ajv.validate(schema, { ...answer, extra: 1 }), "the schema is closed");
  typed.push(`(${JSON.stringify(answer)}) satisfies paths["${route}"]["${method}"]["responses"][${status}]["content"]["${type}"];`);
  statuses.add(status);
}

// Only a call over MCP makes a draft.
async function makeDraft(order) {
  const params = { name: "plugin_calculator__calculate", arguments: order };
  const response = await send("post", endpoint, { jsonrpc: "2.0", id: 1, method: "tools/call", params }, {
    Accept: "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-11-25",
  });
  return (await response.text()).match(/"draftId":"([^"]+)"/)[1];
}

const calculate = "/calculator/calculate";
const editPlan = "/calculator/edit-plan";
const drafts = "/extensions/{namespace}/drafts/{id}";
const order = { users: 12, monthlyPrice: 1500, months: 6 };
const stranger = { Authorization: "Bearer wrong" };
const draft = `/extensions/calculator/drafts/${await makeDraft(order)}`;

await expect(200, "post", calculate, { body: order });
await expect(400, "post", calculate, { body: { ...order, users: 0, seats: 1 } });
await expect(401, "post", calculate, { body: order, headers: stranger });
await expect(200, "post", editPlan, { body: { name: "Team", monthlyPrice: null } });
await expect(403, "post", editPlan, { body: { name: "Team", monthlyPrice: 1 } });
await expect(413, "post", editPlan, { body: { name: "a".repeat(16_000), monthlyPrice: null } });
await expect(200, "get", drafts, { path: draft });
await expect(401, "get", drafts, { path: draft, headers: stranger });
await expect(404, "get", drafts, { path: "/extensions/calculator/drafts/none" });
assert.deepEqual(Object.keys(api.paths), [calculate, editPlan, drafts], "every route was tried");

writeFileSync("responses.ts", ['import type { paths } from "./api.js";', ...typed].join("\n"));
console.log(`The document is valid, and ${typed.length} responses fit it (${[...statuses].sort().join(", ")})`);
host.kill();
