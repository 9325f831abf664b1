// Takes the official TypeScript client through the studio: it searches, resolves,
// retries without the first candidate, confirms the second, and compares the
// files that it reads back with those in the folder.
//
// Usage: node client.mjs QUERY MODELS STUDIO [FLAG...]
// The query must match at least two of the models.
import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [query, models, command, ...flags] = process.argv.slice(2);
const client = new Client({ name: "assetmcp-studio-check", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args: ["-models", models, ...flags] }));
await client.listTools(); // from here on, the client checks each result against its schema

const sha256 = (base64) => createHash("sha256").update(Buffer.from(base64, "base64")).digest("hex");
const read = async (uri) => (await client.readResource({ uri })).contents[0];

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  if (result.isError && JSON.parse(result.content[0].text).error.includes("still indexing")) {
    return call(name, input); // the studio has waited a while already
  }
  assert.ok(!result.isError, `${name}: ${result.content[0]?.text}`);
  for (const { preview } of result.structuredContent.review?.reviewViews ?? []) {
    assert.equal(sha256(result.content[preview.contentIndex].data), preview.sha256);
  }
  return result.structuredContent;
}

const request = { query, revision: 0 };
const { matches } = await call("search_model_catalog", { request });
assert.ok(matches.length >= 2, "two models match");
const hashOf = ({ resolution }) => resolution.bestCandidate.assessment.candidateContentHash;

const first = await call("resolve_model_request", { request, idempotencyKey: randomUUID() });
const { resolutionId, bestCandidate, refinementQuestions } = first.resolution;
assert.equal(hashOf(first), matches[0].assessment.candidateContentHash);
assert.equal(bestCandidate.assessment.assurance, "low");

const second = await call("retry_model_resolution", {
  resolutionId,
  refinementAnswers: [{ questionId: refinementQuestions[0].questionId, answer: "Not this one." }],
  excludedCandidateIds: [bestCandidate.candidateId],
  idempotencyKey: randomUUID(),
});
assert.equal(hashOf(second), matches[1].assessment.candidateContentHash);
const originals = second.review.reviewViews.map((view) => view.original);
for (const original of originals) {
  assert.equal(sha256((await read(original.uri)).blob), original.sha256);
}

const { resolution } = await call("confirm_model_candidate", {
  resolutionId,
  candidateId: second.resolution.bestCandidate.candidateId,
  confirmationToken: second.resolution.bestCandidate.confirmationToken,
  viewSha256s: originals.map((original) => original.sha256),
  semanticRiskAccepted: true,
  idempotencyKey: randomUUID(),
});
assert.equal(resolution.state, "completed");

const { files, credit } = JSON.parse((await read(resolution.finalAssetRef.runtimeManifestUri)).text);
assert.equal(credit.licenseId, "CC0-1.0");
const folder = dirname(readdirSync(models, { recursive: true }).find((path) => basename(path) === files[0].name));
for (const file of files) {
  const served = Buffer.from((await read(file.uri)).blob, "base64");
  assert.ok(served.equals(readFileSync(join(models, folder, file.name))), `${file.name} is byte for byte the original`);
}

await client.close();
console.log(`studio, "${query}", ${flags.at(-1)}: confirmed ${resolution.finalAssetRef.assetId} and read back ${files.map((file) => file.name).join(", ")}`);
