// Holds lint to the TypeScript SDK: every listing that its listTools refuses
// must get a lint error. The listings are seeded mutations of real ones.
//
//   node oracle.mjs ASSETMCP MUTATIONS SEED LISTING...
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";

const [assetmcp, mutations, seed, ...files] = process.argv.slice(2);

let state = Number(seed);
function random(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}
const pick = (options) => structuredClone(options[random(options.length)]);

const keys = `name title description inputSchema outputSchema annotations icons execution _meta nextCursor readOnlyHint
  destructiveHint idempotentHint openWorldHint taskSupport src mimeType sizes theme progressToken`.split(/\s+/);
const keywords = `type properties required items prefixItems additionalItems additionalProperties patternProperties
  propertyNames enum const pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
  minItems maxItems uniqueItems minProperties maxProperties contains anyOf oneOf allOf not if then else dependencies
  dependentRequired $ref $ref $id $schema $anchor $dynamicAnchor $defs definitions $comment $async id nullable
  formatMinimum default x-vendor`.split(/\s+/);
const values = [
  null, true, false, 0, -1, 1.5, 3, "", "x", "1", "object", "int", "date", "#", "#a", "#/$defs/missing", "#/properties", "#/required",
  "#/x-vendor", "other.json", "urn:a", "urn:a:b", "https://example.com/s", "%", "a b", "http://[", "http://json-schema.org/draft-04/schema#",
  "http://json-schema.org/draft-07/schema#", "(", "\\_", "[\\w-.]", "\\p{Foo}", "(?i)a", "a{2,1}", "^a$",
  [], [null], [1], ["a", "a"], ["string", "int"], [{}], [{ src: 1 }], [{ src: "a", sizes: "1x1" }], [{ src: "a", theme: "x" }], [{ type: 1 }],
  {}, { a: null }, { a: 1 }, { a: ["b"] }, { "(": {} }, { type: "int" }, { $id: "a" }, { $anchor: "1" }, { $ref: "#/x-vendor" },
  { a: { $ref: "#/$defs/a" } }, { enum: [] }, { nullable: true }, { taskSupport: "x" }, { progressToken: 1.5 },
  { "io.modelcontextprotocol/related-task": {} },
];

// containers returns every object and array in a value, itself included.
function containers(value, all = []) {
  if (value !== null && typeof value === "object") {
    all.push(value);
    Object.values(value).forEach((inner) => containers(inner, all));
  }
  return all;
}

// mutate replaces, removes or adds one value, in the result or in one of its schemas.
function mutate(result) {
  const schemas = containers(result).flatMap((c) => [c.inputSchema, c.outputSchema, c.outputSchema]);
  const inSchemas = schemas.flatMap((s) => containers(s));
  const inSchema = inSchemas.length > 0 && random(3) > 0;
  const places = inSchema ? inSchemas : containers(result).filter((c) => !inSchemas.includes(c));
  const place = places[random(places.length)];
  const own = Object.keys(place);
  if (own.length > 0 && (Array.isArray(place) || random(3) === 0)) {
    const key = pick(own);
    place[key] = random(5) === 0 ? undefined : pick(values);
  } else if (!Array.isArray(place)) {
    place[pick(inSchema ? keywords : keys)] = pick(values);
  }
}

// refusal returns why a fresh client refuses the result, or null.
async function refusal(result) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const greeting = { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "mock", version: "1" } };
  far.onmessage = ({ id, method }) => id === undefined || far.send({ jsonrpc: "2.0", id, result: method === "initialize" ? greeting : result });
  const client = new Client({ name: "oracle", version: "1" });
  await client.connect(near);
  // A response that the client cannot read is only reported, and its request left to time out.
  const unreadable = new Promise((resolve) => (client.onerror = resolve));
  const why = await Promise.race([unreadable, client.listTools().then(() => null, (error) => error)]);
  await client.close();
  return why;
}

// Only the rules of this client count, so that another's error cannot stand in for a missing one.
function lintFails(text) {
  const { status, stderr } = spawnSync(assetmcp, ["lint", "--clients", "typescript-sdk"], { input: text, encoding: "utf8" });
  if (status !== 0 && status !== 1 && !stderr.includes("want an array of descriptors")) {
    throw new Error(`lint ended with ${status}: ${stderr}\n${text}`);
  }
  return status !== 0;
}

const listings = files.map((file) => JSON.parse(readFileSync(file, "utf8"))).map((json) => (json.result ?? json).tools ?? json);
console.warn = () => {}; // Ajv warns of each format that it does not know
const sound = new Map();
let refused = 0;
let missed = 0;
for (let done = 0; done < Number(mutations); ) {
  const tools = listings[random(listings.length)];
  const original = tools[random(tools.length)];
  // A tool that lint fails already would prove nothing.
  if (!sound.has(original)) sound.set(original, !lintFails(JSON.stringify({ tools: [original] })));
  if (!sound.get(original)) continue;
  done++;

  const tool = structuredClone(original);
  if (!tool.outputSchema || random(2) === 0) tool.outputSchema = structuredClone(tool.inputSchema); // only outputs are compiled
  const result = { tools: [tool] };
  for (let n = 1 + random(2); n > 0; n--) mutate(result);
  const text = JSON.stringify(result);
  const why = await refusal(JSON.parse(text));
  if (why === null) continue;
  refused++;
  if (!lintFails(text)) {
    missed++;
    console.log(`lint passes what the SDK refuses (${why.message.slice(0, 200)}):\n${text}\n`);
  }
}
console.log(`${mutations} mutations: the SDK refused ${refused}, of which lint missed ${missed}`);
if (missed > 0 || refused < mutations / 10) process.exit(1);
