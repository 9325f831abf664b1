// The review card, as a person uses it. Run it with .ci/steps/card.sh.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";

import { closeAll, drawCard, startHost, until } from "./rig.mjs";

const [SEARCH, RESOLVE, GET] = ["search_model_catalog", "resolve_model_request", "get_model_resolution"];
const [CONFIRM, RETRY, CANCEL] = ["confirm_model_candidate", "retry_model_resolution", "cancel_model_resolution"];

after(closeAll);
const connect = await startHost();
const ada = await connect("ada"); // searches only the catalogue
const explorer = await connect("explorer"); // also reaches the provider of lamps

// The host's default ranker gives low assurance, and its stand-in high.
const low = (query) => ({ query, revision: 0 });
const high = (query) => ({ ...low(query), rankerId: "stand-in" });
const resolve = (t, request, options, agent = ada) => drawCard(t, agent, RESOLVE, { request, idempotencyKey: randomUUID() }, options);
const texts = (sent) => sent.map(({ content }) => content[0].text);

test("a high candidate is shown, and a double click confirms it once", async (t) => {
  const card = await resolve(t, high("coral armchair"));
  for (const text of ["Coral armchair", "High assurance", /0\.85\s×\s0\.89\s×\s0\.86\sm/, /[\d,]+ triangles/, "CC-BY-4.0", "Example Studio", "replaced by a plain colour", "Malware scan"]) {
    await card.sees(text);
  }
  await card.inspect("high");
  assert.deepEqual(await card.frame.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth)), [512, 512, 512, 512]);

  await card.button("Confirm").dblclick();
  await card.sees("Ready to use");
  assert.equal(card.calls(CONFIRM).length, 1);
  assert.equal((await card.stored()).state, "completed");
  await until("the message", () => card.sent.message.length === 1);
  assert.match(texts(card.sent.message)[0], /I confirmed candidate .* is now completed.* Use asset coral-armchair, version 1\.0\.0/);
  assert.deepEqual(texts(card.sent.context), texts(card.sent.message));
  assert.ok(!texts(card.sent.context)[0].includes(card.calls(CONFIRM)[0].confirmationToken));
  await card.inspect("completed");
});

test("a low candidate needs the box ticked, and all of it works by keyboard", async (t) => {
  const card = await resolve(t, low("teal armchair"));
  await card.sees("Low assurance");
  await card.inspect("low");
  const { keyboard } = card.page;
  const focused = () => card.frame.evaluate(() => document.activeElement.id);

  await card.frame.locator("#view-0").focus();
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await card.frame.waitForFunction(() => document.querySelector("#original img")?.naturalWidth === 1024);
  assert.match(card.sent.read.at(-1).uri, /views\/left\/original$/);
  await card.inspect("original");
  await card.button("Actual size").press("Space");
  await card.frame.waitForFunction(() => document.querySelector("#original img").width === 1024);
  await keyboard.press("Escape");
  assert.equal(await focused(), "view-1");

  for (const next of ["view-2", "view-3", "accept", "confirm"]) {
    await keyboard.press("Tab");
    assert.equal(await focused(), next);
  }
  await keyboard.press("Enter");
  await card.sees("tick the box first");
  assert.equal(await focused(), "accept");
  assert.deepEqual(card.calls(CONFIRM), []);

  for (const key of ["Space", "Tab", "Enter", "Enter"]) await keyboard.press(key);
  await card.sees("Ready to use");
  assert.deepEqual(card.calls(CONFIRM).map((call) => call.semanticRiskAccepted), [true]);
});

test("trying again sends the answers and leaves out the rejected model", async (t) => {
  const card = await resolve(t, low("teal armchair"));
  await card.frame.getByLabel("I accept this model").check();
  await card.button("Try again").click();
  const colour = card.frame.getByLabel("Which colour should it be?");
  await colour.fill("like https://example.com/red");
  await colour.press("Enter");
  await card.sees("The request was not accepted");
  assert.equal(await colour.inputValue(), "like https://example.com/red");
  await card.inspect("retry-refused");

  await colour.fill("warmer");
  await card.button("Search again").click();
  await card.sees("Coral armchair");
  await card.sees("Try 2 of 4");
  assert.deepEqual(card.calls(RETRY)[1].refinementAnswers, [{ questionId: "colour", answer: "warmer" }]);
  assert.equal(await card.frame.getByLabel("I accept this model").isChecked(), false, "the tick was for the other model");
  await until("the context", () => card.sent.context.length === 1);
  assert.match(texts(card.sent.context)[0], /rejected candidate .* saying "warmer"/);

  await card.button("Try again").click();
  await card.inspect("retry");
  await card.button("Search again").click();
  await card.sees("No model fits");
  await card.inspect("unresolved");

  await card.button("Try again").click();
  await card.button("Search again").click();
  await card.sees("Say what should be different");
  await card.frame.getByRole("textbox").fill("anything soft");
  await card.button("Search again").click();
  await card.sees("This was the last try");
  assert.equal(await card.frame.getByRole("button").count(), 0);
});

test("cancelling", async (t) => {
  const card = await resolve(t, high("teal armchair"));
  await card.button("Cancel").dblclick();
  await card.sees("The request was cancelled");
  assert.equal(card.calls(CANCEL).length, 1);
  assert.equal((await card.stored()).state, "cancelled");
  await until("the message", () => /I cancelled the request/.test(texts(card.sent.message)));
  await card.inspect("cancelled");
});

test("every value stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const card = await resolve(t, low(`bookcase ${markup}`));
  await card.button("Try again").click();
  await card.sees(`Is ${markup} what you meant?`);
  await card.frame.getByRole("heading", { name: `Bookcase ${markup}` }).waitFor();
  assert.equal((await card.frame.locator("main > div").allInnerTexts()).join().split(markup).length - 1, 5, "title, query, credit, warning and question");
  assert.equal(await card.frame.locator("img").count(), 4);
  await card.inspect("markup");
});

// reach runs the host's background stages until the card shows that title.
async function reach(card, title) {
  await until(title, async () => {
    const polls = card.calls(GET).length;
    await until("a poll", async () => card.calls(GET).length > polls + 1 || await card.frame.locator(".steps").count() === 0);
    if ((await card.frame.locator("h1").innerText()) === title) return true;
    await explorer.post("/step");
    return false;
  });
}

test("a slow resolution is followed to its end, ever more slowly", async (t) => {
  const card = await resolve(t, high("brass floor lamp"), {}, explorer);
  await card.sees("Searching other sources");
  await card.frame.waitForFunction(() => window.waits.length > 11);
  const waits = await card.frame.evaluate(() => window.waits);
  assert.deepEqual([...waits.slice(0, 3), waits[11]], [1000, 1500, 2250, 30_000]);

  await card.frame.evaluate(() => (window.pollEvery = 0));
  await card.button("Check again").waitFor();
  await card.frame.evaluate(() => (window.pollEvery = 500));
  await card.inspect("paused");
  await card.button("Check again").click();

  await reach(card, "Checking that the file is safe");
  await reach(card, "Converting and measuring the model");
  await card.inspect("working");
  await reach(card, "Drawing the four views");
  await reach(card, "Comparing it with your request");
  await explorer.post("/step");
  await card.sees("Confirming publishes it");
  await card.sees("Example Studio");
  await card.inspect("new");

  await card.button("Confirm").click();
  await card.sees("Adding it to the catalogue");
  await card.inspect("promoting");
  assert.deepEqual(card.sent.message, [], "the agent's turn waits for the asset");
  await explorer.post("/step");
  await card.sees("Ready to use");
  await until("the message", () => /Use asset brass-floor-lamp/.test(texts(card.sent.message)));
});

for (const [word, face, title] of [
  ["private", "authorization", "Waiting for your permission"],
  ["unlicensed", "rights-review", "Waiting for a reviewer"],
  ["damaged", "failed", "The model could not be prepared"],
]) {
  test(`a model that is ${word}: ${title}`, async (t) => {
    const card = await resolve(t, high(`${word} lamp`), {}, explorer);
    await reach(card, title);
    await card.inspect(face);
    if (face === "failed") return card.sees("damaged file");
    await card.button("Cancel").click();
    await card.sees("The request was cancelled");
  });
}

test("a search has nothing to confirm", async (t) => {
  const card = await drawCard(t, ada, SEARCH, { request: high("teal armchair") });
  await card.sees("nothing to confirm");
  await card.sees("Coral armchair");
  assert.equal(await card.frame.locator("#controls button").count(), 0);
  assert.deepEqual(card.sent.call, []);
  await card.inspect("search");

  const empty = await drawCard(t, ada, SEARCH, { request: low("submarine") });
  await empty.sees("No matches");
  await empty.inspect("search-empty");
});

test("a call that is unanswered, stopped or refused", async (t) => {
  const waiting = await resolve(t, low("teal armchair"), { answered: false });
  await waiting.sees("teal armchair");
  await waiting.inspect("waiting");
  await waiting.page.evaluate(() => window.bridge.sendToolCancelled({}));
  await waiting.sees("stopped before it was answered");
  await waiting.page.evaluate(() => window.bridge.teardownResource({}));

  const refused = await resolve(t, { query: "teal armchair", revision: 9 });
  await refused.sees("The request was not accepted");
  await refused.inspect("refused");
});

test("an expired token is replaced", async (t) => {
  const card = await resolve(t, high("teal armchair"));
  await until("the first look", () => card.calls(GET).length === 1);
  await ada.post("/tomorrow");
  await card.button("Confirm").click();
  await card.sees("Ready to use");
  assert.notEqual(card.calls(CONFIRM)[0].confirmationToken, card.result.structuredContent.resolution.bestCandidate.confirmationToken);
});

test("a candidate that the person has not seen is never confirmed", async (t) => {
  const looked = [];
  const card = await resolve(t, high("teal armchair"), { intercept: (_, send) => send().finally(() => looked.push(true)) });
  await until("the first look", () => looked.length === 1);
  const { resolutionId, bestCandidate } = card.result.structuredContent.resolution;
  await ada.call(RETRY, {
    resolutionId, excludedCandidateIds: [bestCandidate.candidateId], idempotencyKey: randomUUID(),
    refinementAnswers: [{ questionId: "free", answer: "coral" }],
  });
  await card.button("Confirm").click();
  await card.sees("This request has moved on");
  await card.sees("Coral armchair");
  assert.deepEqual(card.calls(CONFIRM), []);
  await card.inspect("moved-on");
});

test("a lost answer is asked for again under the same key", async (t) => {
  let lose = true;
  const card = await resolve(t, high("teal armchair"), {
    async intercept({ name }, send) {
      const result = await send();
      if (name === CONFIRM && lose) throw new Error("the connection broke");
      return result;
    },
  });
  await card.button("Confirm").click();
  await card.sees("No answer came");
  await card.inspect("no-answer");
  lose = false;
  await card.button("Confirm").click();
  await card.sees("Ready to use");
  const [first, second] = card.calls(CONFIRM);
  assert.deepEqual(second, first);
});

test("a client that offers less", async (t) => {
  const withoutImages = (result) => ({ ...result, content: result.content.filter(({ type }) => type !== "image") });
  const readsOriginals = await resolve(t, high("teal armchair"), { alter: withoutImages });
  await readsOriginals.frame.waitForFunction(() => [...document.images].filter((image) => image.naturalWidth === 1024).length === 4);

  const blind = await resolve(t, high("coral armchair"), { alter: withoutImages, capabilities: { serverTools: {} } });
  await blind.sees("Ask your studio whom to credit");
  await blind.button("Confirm").press("Enter");
  await blind.sees("once all four views are shown");
  assert.deepEqual(blind.calls(CONFIRM), []);
  await blind.inspect("no-pictures");

  const mute = await resolve(t, high("teal armchair"), { capabilities: {} });
  await mute.sees("Go on in the conversation");
  assert.deepEqual([...mute.sent.call, ...mute.sent.read], []);
});

test("required approval", async (t) => {
  const connect = await startHost("-approval");
  const answers = ["decline", "accept"];
  const card = await resolve(t, high("teal armchair"), {}, await connect("ada", () => ({ action: answers.shift(), content: {} })));
  await card.button("Confirm").click();
  await card.frame.getByRole("alert").locator("strong").waitFor();
  assert.equal((await card.stored()).state, "awaiting-confirmation");
  await card.inspect("declined");
  await card.button("Confirm").click();
  await card.sees("Ready to use");
  assert.deepEqual(answers, []);

  const cannotAsk = await resolve(t, high("teal armchair"), {}, await connect("ada"));
  await cannotAsk.button("Confirm").click();
  await cannotAsk.sees("cannot ask");
  assert.equal((await cannotAsk.stored()).state, "awaiting-confirmation");
});
