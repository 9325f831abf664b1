// Lists and calls all eight model tools with the official TypeScript client,
// which checks every result against the output schema that was listed.
//
// Usage: node check.mjs HOST [FLAG...]
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "assetmcp-client-check", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args }));

const { tools } = await client.listTools();
const called = new Set();

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  assert.ok(!result.isError, `${name}: ${result.content[0]?.text}`);
  // Unless the client holds a validator that can refuse, its silence proves nothing.
  assert.equal(client.getToolOutputValidator(name)({}).valid, false, `${name}: output validation is off`);
  for (const { preview } of result.structuredContent.review?.reviewViews ?? []) {
    assert.equal(sha256(result.content[preview.contentIndex].data), preview.sha256);
  }
  called.add(name);
  return result.structuredContent;
}

function sha256(base64) {
  return createHash("sha256").update(Buffer.from(base64, "base64")).digest("hex");
}

const { rankers } = await call("list_model_search_rankers", {});
const { rankerId } = rankers.find((r) => r.ready && r.assuranceCeiling === "low");
const search = await call("search_model_catalog", { request: { query: "wooden furniture", revision: 0 } });
assert.equal(search.matches.length, 5);
const unavailable = await call("search_model_catalog", { request: { query: "chair", revision: 0, rankerId: "absent" } });
assert.equal(unavailable.rankerSelection.status, "unavailable");

const upload = await call("resolve_model_request", {
  request: { query: "writing desk", revision: 0 },
  idempotencyKey: "upload",
  sourceFile: { download_url: "https://files.example.com/desk?signature=secret", file_id: "file-1" },
  rightsAttestation: {
    basis: "requester-owned",
    publicDemoRedistributionAllowed: true,
    derivativeWorksAllowed: true,
    commercialUseAllowed: true,
  },
});
const { resolution, review } = await call("get_model_resolution", { resolutionId: upload.resolution.resolutionId });
const originals = review.reviewViews.map((view) => view.original);
const { contents } = await client.readResource({ uri: originals[0].uri });
assert.equal(sha256(contents[0].blob), originals[0].sha256);
const confirmed = await call("confirm_model_candidate", {
  resolutionId: resolution.resolutionId,
  candidateId: resolution.bestCandidate.candidateId,
  confirmationToken: resolution.bestCandidate.confirmationToken,
  viewSha256s: originals.map((original) => original.sha256),
  semanticRiskAccepted: false,
  idempotencyKey: "confirm",
});
assert.equal(confirmed.resolution.state, "completed");

const doubtful = await call("resolve_model_request", { request: { query: "seat", revision: 0, rankerId }, idempotencyKey: "seat" });
const retried = await call("retry_model_resolution", {
  resolutionId: doubtful.resolution.resolutionId,
  refinementAnswers: [{ questionId: doubtful.resolution.refinementQuestions[0].questionId, answer: "park bench" }],
  idempotencyKey: "retry",
});
assert.equal(retried.resolution.requestRevision, 1);
const cancelled = await call("cancel_model_resolution", { resolutionId: retried.resolution.resolutionId, idempotencyKey: "cancel" });
assert.equal(cancelled.resolution.state, "cancelled");
await call("rebuild_model_catalog_index", { mode: "repair", idempotencyKey: "rebuild" });
assert.equal(called.size, 8);

const refused = await client.callTool({ name: "get_model_resolution", arguments: { resolutionId: 7 } });
assert.equal(JSON.parse(refused.content[0].text).faults[0].path, "/resolutionId");
assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 5);

await client.close();
console.log(`${["TypeScript client,", command, ...args].join(" ")}: listed ${tools.length} tools and called ${called.size}`);
