// The contract's codes and numbers, in a person's words.

// wordsFor looks a code up. A host may have codes of its own, such as "damaged-file".
const wordsFor = (table, code) => (Object.hasOwn(table, code) ? table[code] : undefined);
const spelledOut = (code) => code.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());

const viewNames = { front: "Front", left: "Left", top: "Top", isometric: "Three-quarter" };

const gateNames = {
  "malware-scan": "Malware scan",
  "technical-validation": "Technical check",
  "human-review": "Human review",
  "accessibility-review": "Accessibility review",
};

const origins = { catalog: "The catalogue", provider: "An outside source", generated: "Generated" };

const evidenceModes = {
  "text-only": "but only from its description",
  vision: "from its pictures",
  multimodal: "from its description and pictures",
  "exact-identifier": "by its identifier",
};

const steps = ["Search", "Scan", "Convert", "Draw", "Assess"];

// The states in which the server still has something to do.
const stages = {
  "searching-catalog": { step: 0, title: "Searching the catalogue" },
  "searching-providers": { step: 0, title: "Searching other sources" },
  "awaiting-provider-auth": {
    step: 0, waits: true, title: "Waiting for your permission",
    text: "An outside source needs you to authorize it. Do that on your studio's site, and the search goes on.",
  },
  quarantining: { step: 1, title: "Checking that the file is safe" },
  processing: { step: 2, title: "Converting and measuring the model" },
  rendering: { step: 3, title: "Drawing the four views" },
  evaluating: { step: 4, title: "Comparing it with your request" },
  "awaiting-rights-review": {
    step: steps.length, waits: true, title: "Waiting for a reviewer",
    text: "Someone at your studio must clear this model before you can use it. That may take a while.",
  },
  promoting: { title: "Adding it to the catalogue" },
};

const endings = {
  unresolved: { tone: "warning", badge: "Not found", title: "No model fits" },
  failed: { tone: "danger", badge: "Failed", title: "The model could not be prepared" },
  cancelled: { tone: "plain", badge: "Cancelled", title: "The request was cancelled" },
};

const reasons = {
  "no-match": "Nothing was close enough to what you asked for.",
  "hard-constraint-failed": "What was found breaks one of your limits, such as its size or number of triangles.",
  "ranker-unavailable": "The search method that was asked for is not available.",
  "ranker-not-registered": "The search method that was asked for does not exist.",
  "rights-refused": "The model that was found may not be used.",
  "provider-authorization-required": "An outside source was not authorized.",
  "feature-disabled": "This kind of work is switched off on the server.",
  "source-refused": "The file was not accepted.",
  "model-outside-contract": "The model is outside the limits that every model must meet.",
  "staging-quota-exceeded": "You have used up your space for models that are not yet published.",
  "too-many-attempts": "The server tried several times and gave up.",
  "cancelled-by-requester": "No model was chosen, and nothing was published.",
};

const reasonFor = (code) => wordsFor(reasons, code) ?? `Reason: ${spelledOut(code).toLowerCase()}.`;

const refusals = {
  DISABLED: "This is switched off on the server",
  UNAUTHENTICATED: "You need to sign in again",
  PERMISSION_DENIED: "That did not go through",
  RATE_LIMITED: "Too many requests for now",
  INVALID_ARGUMENTS: "The request was not accepted",
  NOT_FOUND: "This request no longer exists",
  CONFLICT: "That is no longer possible",
  IN_PROGRESS: "The server is still working on that",
  OUTCOME_UNKNOWN: "It is not known whether that worked",
  REQUEST_UNAVAILABLE: "The server had a problem",
  // The card's own.
  NO_ANSWER: "No answer came from the server",
  NOT_ASKED: "The server needs your approval, and this app did not ask for it",
  STOPPED: "The request was stopped before it was answered",
};

// explain words a refusal. Its hint is left out, because that speaks to the agent.
function explain({ code, error, faults = [], retry_after_seconds: wait }) {
  const lines = faults.map(({ path, rule }) => `${spelledOut(path.match(/[A-Za-z]+(?=[^A-Za-z]*$)/)?.[0] ?? "it")} ${rule}.`);
  if (error && lines.length === 0) lines.push(error);
  if (wait) lines.push(`Wait ${count(wait, "second")} before the next try.`);
  return { tone: "danger", title: wordsFor(refusals, code) ?? "The request was refused", lines };
}

const number = (n, digits = 3) => n.toLocaleString("en", { maximumSignificantDigits: digits });
const count = (n, noun, plural = noun + "s") => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;

const metres = (n) => (n < 0.1 ? number(n, 2) : n.toLocaleString("en", { maximumFractionDigits: 2 }));

function bytes(n) {
  if (n < 1e3) return count(n, "byte");
  return n < 1e6 ? `${number(n / 1e3)} kB` : `${number(n / 1e6)} MB`;
}

// report tells the agent what the person decided, and what has come of it. The
// agent may take it for the person's own words, so it has no text of the server's
// but ids and codes, which the contract keeps to a few characters.
function report({ tool, args }, { resolutionId, state, requestRevision, finalAssetRef: asset }) {
  const said = args.refinementAnswers?.map(({ answer }) => JSON.stringify(answer)).join(", ");
  const decision = {
    [tools.confirm]: `confirmed candidate ${args.candidateId}${args.semanticRiskAccepted ? ", accepting that it may not match" : ""}`,
    [tools.retry]: `${args.excludedCandidateIds ? `rejected candidate ${args.excludedCandidateIds[0]} and ` : ""}asked for another try, saying ${said}`,
    [tools.cancel]: "cancelled the request",
  }[tool];
  const outcome = asset ? ` Use asset ${asset.assetId}, version ${asset.version}, whose manifest is ${asset.runtimeManifestUri}.` : "";
  return `On the review card, I ${decision}. Resolution ${resolutionId} is now ${state}, at revision ${requestRevision}.${outcome}`;
}

