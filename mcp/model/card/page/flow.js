// What the card knows, and what it does: following a resolution, and sending the
// person's decision.

const tools = {
  get: "get_model_resolution",
  confirm: "confirm_model_candidate",
  retry: "retry_model_resolution",
  cancel: "cancel_model_resolution",
};
const lastRevision = 3;
const polling = { firstWait: 1000, growth: 1.5, longestWait: 30_000, mostPolls: 60 };

// After these refusals the call may have taken effect, or may yet work as it is.
const passing = ["NO_ANSWER", "REQUEST_UNAVAILABLE", "IN_PROGRESS", "OUTCOME_UNKNOWN", "RATE_LIMITED"];

const emptyForm = () => ({ accept: false, reject: true, answers: new Map() });

const card = {
  query: undefined, // what the agent asked for
  output: undefined, // of the latest result
  images: [], // its previews, in base64
  refusal: undefined, // of the call that drew the card
  notice: undefined, // about something that the person did
  form: emptyForm(),
  retrying: false, // the form for another try is open
  opened: undefined, // the index of the view whose original is open
  zoomed: false,
  busy: undefined, // the tool whose answer is awaited
  unanswered: undefined, // a decision to send again unchanged, under its idempotency key
  decided: undefined, // the last decision that the server took
  reported: undefined, // what the agent was last told
  paused: false, // polling has stopped
  polls: 0, // in this state
  timer: undefined,
  epoch: 0, // grows whenever a poll on its way becomes out of date
  resources: new Map(), // by URI: undefined while loading, null if it cannot be had
};

function change(fields, focusID) {
  Object.assign(card, fields);
  draw(focusID);
}

const isRunning = ({ state }) => !["awaiting-confirmation", "completed", "unresolved", "failed", "cancelled"].includes(state);
const assetOf = (model) => model.asset ?? model.assetRef.asset ?? card.output.resolution.finalAssetRef;
const shownViews = () => (shownModel() && card.output.review?.reviewViews) || [];

// shownModel returns the candidate or the match that the card is about, if any.
function shownModel() {
  const { resolution, matches, review } = card.output ?? {};
  if (matches) return matches.find(({ asset }) => asset.assetId === review?.subject.assetId && asset.version === review.subject.version);
  return ["awaiting-confirmation", "promoting", "completed"].includes(resolution?.state) ? resolution.bestCandidate : undefined;
}

// A resolution with no questions takes one free answer, under any id.
function questionsOf({ refinementQuestions }) {
  return refinementQuestions.length > 0 ? refinementQuestions : [{ questionId: "refinement", prompt: "What should be different?" }];
}

// resource returns what take finds in a resource. The first time, it starts to read it.
function resource(uri, take) {
  if (!card.resources.has(uri)) {
    card.resources.set(uri, undefined);
    host.read(uri).then((contents) => {
      card.resources.set(uri, (contents && take(contents)) ?? null);
      draw();
    });
  }
  return card.resources.get(uri);
}

const originalOf = (view) => resource(view.original.uri, ({ blob }) => blob);

// Some hosts keep a result's images from the page.
const previewOf = (view) => card.images[view.preview.contentIndex] ?? originalOf(view);

function discardPicture(data) {
  card.images = card.images.map((image) => (image === data ? undefined : image));
  card.resources.forEach((value, uri) => value === data && card.resources.set(uri, null));
  draw();
}

function openOriginal(index) {
  const { uri } = shownViews()[index].original;
  if (card.resources.get(uri) === null) card.resources.delete(uri); // worth another try
  change({ opened: index }, `tab-${index}`);
}

// A result names the licence, but only the model's manifest says whom to credit.
function creditOf(model) {
  if (model !== shownModel()) return undefined;
  const { resolutionId, candidateId } = model;
  const uri = (model.asset ?? model.assetRef.asset)?.runtimeManifestUri ?? `mcp://models/resolutions/${resolutionId}/candidates/${candidateId}/manifest`;
  return resource(uri, ({ text }) => {
    const texts = Object.entries(parseJSON(text)?.credit ?? {}).filter(([, value]) => value && typeof value === "string");
    return Object.fromEntries(texts);
  });
}

// offerOf is the same for two outputs only if they ask the person the same thing.
function offerOf({ resolution, review }) {
  const { resolutionId, requestRevision, state, bestCandidate: best } = resolution ?? {};
  return JSON.stringify([resolutionId, requestRevision, state, best?.candidateId, best?.assessment.assurance, best?.rights, review?.reviewViews]);
}

function show({ output, images }) {
  // A confirmed resolution need not have a review, but its pictures are still true.
  const confirmed = ["promoting", "completed"].includes(output.resolution?.state) && output.resolution.bestCandidate;
  if (confirmed && !output.review && confirmed.candidateId === card.output?.review?.subject.candidateId) {
    [output, images] = [{ ...output, review: card.output.review }, card.images];
  }
  if (!card.output || offerOf(output) !== offerOf(card.output)) {
    Object.assign(card, { form: emptyForm(), retrying: false, opened: undefined, notice: undefined, unanswered: undefined, polls: 0 });
  }
  change({ output, images, refusal: undefined });
  tellAgent();
}

// follow arranges the next poll, if the server still has something to do.
function follow(atLeast = 0) {
  stopFollowing();
  if (!card.output?.resolution || !isRunning(card.output.resolution) || !host.capabilities.serverTools) return;
  if (card.polls >= polling.mostPolls) return change({ paused: true });
  const wait = Math.min(polling.firstWait * polling.growth ** card.polls++, polling.longestWait);
  card.timer = setTimeout(poll, Math.max(wait, atLeast));
}

function stopFollowing() {
  clearTimeout(card.timer);
  card.epoch++;
}

const getLatest = () => host.call(tools.get, { resolutionId: card.output.resolution.resolutionId });

async function poll() {
  const { epoch } = card;
  const { refusal, ...latest } = await getLatest();
  if (epoch !== card.epoch) return;
  if (refusal && !passing.includes(refusal.code)) return change({ paused: true, notice: explain(refusal) });
  if (!refusal) show(latest);
  follow(1000 * (refusal?.retry_after_seconds ?? 0));
}

function checkAgain() {
  change({ paused: false, polls: 0, notice: undefined });
  poll();
}

// decide sends a decision, unless one is on its way. choice is what the person
// chose, and proofOf gives the arguments that come from the latest output.
async function decide(tool, choice, proofOf = () => ({})) {
  if (card.busy) return;
  stopFollowing();
  change({ busy: tool, notice: undefined });
  const notice = await send(tool, choice, proofOf);
  change({ busy: undefined, paused: false, notice }, notice ? undefined : "title");
  follow();
}

// send returns what to tell the person if the decision did not go through.
async function send(tool, choice, proofOf) {
  const intent = JSON.stringify([tool, choice]);
  if (card.unanswered?.intent !== intent) {
    // The agent or another card may have acted since this one was drawn, and a
    // confirmation token may have expired.
    const seen = card.output;
    const latest = await getLatest();
    if (latest.refusal) return explain(latest.refusal);
    show(latest);
    const moved = tool === tools.cancel
      ? latest.output.resolution.requestRevision !== seen.resolution.requestRevision
      : offerOf(latest.output) !== offerOf(seen);
    if (moved) return { tone: "warning", title: "This request has moved on", lines: ["Your choice was not sent. The card now shows where things stand."] };
    const args = { resolutionId: seen.resolution.resolutionId, ...choice, ...proofOf(latest.output), idempotencyKey: newKey() };
    card.unanswered = { intent, tool, args };
  }
  const decision = card.unanswered;
  const answer = await host.call(tool, decision.args);
  if (!answer.refusal) {
    Object.assign(card, { decided: decision, unanswered: undefined });
    show(answer);
    return undefined;
  }
  const notice = explain(answer.refusal);
  if (passing.includes(answer.refusal.code)) {
    notice.lines.push("It is safe to press the same button again: nothing is done twice.");
    return notice;
  }
  card.unanswered = undefined;
  const latest = await getLatest();
  if (!latest.refusal) show(latest);
  return notice;
}

const newKey = () => `card-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;

// obstacle says why the candidate cannot be confirmed yet, if so.
function obstacle() {
  if (!shownViews().every(previewOf)) return { title: "You can confirm once all four views are shown" };
  if (isLow(shownModel()) && !card.form.accept) return { title: "To confirm an uncertain match, tick the box first", focusID: "accept" };
  return undefined;
}

function confirm() {
  const { title, focusID } = obstacle() ?? {};
  if (title) return change({ notice: { tone: "plain", title } }, focusID);
  return decide(tools.confirm, { candidateId: shownModel().candidateId, semanticRiskAccepted: card.form.accept }, ({ resolution, review }) => ({
    confirmationToken: resolution.bestCandidate.confirmationToken,
    viewSha256s: review.reviewViews.map((view) => view.original.sha256),
  }));
}

function retry() {
  const questions = questionsOf(card.output.resolution);
  const rejected = card.form.reject && shownModel();
  const answers = questions
    .map(({ questionId }) => ({ questionId, answer: card.form.answers.get(questionId)?.trim() }))
    .filter(({ answer }) => answer);
  if (answers.length === 0) {
    if (!rejected) return change({ notice: { tone: "plain", title: "Say what should be different first" } }, "answer-0");
    answers.push({ questionId: questions[0].questionId, answer: "Not this one." }); // a retry needs an answer
  }
  return decide(tools.retry, { refinementAnswers: answers, ...(rejected && { excludedCandidateIds: [rejected.candidateId] }) });
}

function cancel() {
  return decide(tools.cancel, {});
}

// tellAgent keeps the agent's context up to date once the person has decided. A
// message also starts the agent's next turn, so it waits for the outcome.
function tellAgent() {
  const { resolution } = card.output;
  const text = card.decided && report(card.decided, resolution);
  if (text === card.reported) return;
  card.reported = text;
  const content = [{ type: "text", text }];
  const { updateModelContext, message } = host.capabilities;
  const tell = (method, params) => host.request(method, params).catch(() => {}); // the agent can still get the resolution
  if (updateModelContext) tell("ui/update-model-context", { content });
  if (message && !isRunning(resolution) && (card.decided.tool !== tools.retry || !updateModelContext)) tell("ui/message", { role: "user", content });
}

function receiveResult(result) {
  const { refusal, ...first } = readResult(result);
  stopFollowing();
  if (refusal) return change({ refusal, output: undefined });
  show(first);
  // The result may be days old, if this is a conversation opened again.
  const state = first.output.resolution?.state;
  if (state && state !== "completed" && state !== "cancelled" && host.capabilities.serverTools) poll();
}

draw();
host.connect({
  "ui/notifications/tool-input": ({ arguments: args }) => typeof args?.request?.query === "string" && change({ query: args.request.query }),
  "ui/notifications/tool-result": receiveResult,
  "ui/notifications/tool-cancelled": () => card.output ?? change({ refusal: { code: "STOPPED" } }),
  "ui/resource-teardown": stopFollowing,
});
