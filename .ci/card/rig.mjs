// What the card's tests stand on: the example host, the official TypeScript client
// connected to it, and Chromium with client.mjs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import axe from "axe-core";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const patience = 120_000;
const shots = process.env.CARD_SHOTS;
const bundle = buildSync({ entryPoints: ["client.mjs"], bundle: true, write: false }).outputFiles[0].text;
const browser = await chromium.launch({ executablePath: process.env.CARD_CHROMIUM });
const closers = [() => browser.close()];

export async function closeAll() {
  for (const close of closers.reverse()) await close();
}

export async function until(what, holds) {
  for (const deadline = Date.now() + patience; !(await holds()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
  }
}

const capabilities = ["asset.catalog.request", "asset.catalog.confirm"];
const tokens = ["ada", "explorer"].map((subject) => (
  { token: randomUUID(), id: subject, subject, capabilities, scopes: ["mcp:access", ...capabilities] }
));
writeFileSync("tokens.json", JSON.stringify({ tokens }));

// startHost returns a function that connects an agent to a new host.
export async function startHost(...flags) {
  const host = spawn("./host", ["-http", ":0", "-tokens", "tokens.json", "-card", "-portable", ...flags], { stdio: ["ignore", "inherit", "pipe"] });
  process.on("exit", () => host.kill());
  closers.push(() => host.kill());
  const url = await new Promise((resolve, reject) => {
    host.on("exit", () => reject(new Error("the host has stopped")));
    createInterface(host.stderr).on("line", (line) => (line.startsWith("serving ") ? resolve(new URL(line.slice(8))) : console.log(line)));
  });
  return (subject, elicit) => connect(url, subject, elicit);
}

async function connect(url, subject, elicit) {
  const headers = { authorization: `Bearer ${tokens.find((grant) => grant.subject === subject).token}` };
  const client = new Client({ name: "card-check", version: "1" }, {
    capabilities: elicit ? { elicitation: { form: {} } } : {},
    versionNegotiation: { mode: "auto" },
  });
  if (elicit) client.setRequestHandler("elicitation/create", elicit);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
  closers.push(() => client.close());
  assert.ok(client.getServerCapabilities().extensions["io.modelcontextprotocol/ui"]);
  return {
    client,
    call: (name, args) => client.callTool({ name, arguments: args }),
    post: async (path) => assert.equal((await fetch(new URL(path, url), { method: "POST", headers })).status, 200),
  };
}

// Runs in the card's frame. It notes each wait for a poll, and makes it shorter.
function hurry() {
  if (window === window.top) return;
  const setTimeout = window.setTimeout;
  window.waits = [];
  window.setTimeout = (run, wait, ...args) => {
    if (run.name !== "poll") return setTimeout(run, wait, ...args);
    window.waits.push(wait);
    const later = () => setTimeout(() => (window.held ? later() : run()), window.pollEvery ?? 250);
    return later();
  };
}

const fullClient = { serverTools: {}, serverResources: {}, updateModelContext: { text: {} }, message: { text: {} } };

// drawCard does what a client does when its agent calls a tool that names a page.
// intercept stands between the card and the server, and alter changes each result.
export async function drawCard(t, agent, tool, args, options = {}) {
  const { capabilities = fullClient, intercept = (_, send) => send(), alter = (result) => result, answered = true } = options;
  const { tools } = await agent.client.listTools();
  const [resource] = (await agent.client.readResource({ uri: getToolUiResourceUri(tools.find(({ name }) => name === tool)) })).contents;
  assert.equal(resource.mimeType, RESOURCE_MIME_TYPE);

  const page = await browser.newPage({ viewport: { width: 720, height: 1400 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(patience);
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.stack));
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  page.on("request", (request) => mishaps.push(`a request for ${request.url()}`));
  t.after(async () => {
    await page.close();
    assert.deepEqual(mishaps, []);
  });

  const sent = { call: [], read: [], context: [], message: [] };
  await page.exposeFunction("relay", async (kind, params) => {
    sent[kind].push(params);
    if (kind === "call") return alter(await intercept(params, () => agent.call(params.name, params.arguments)));
    return kind === "read" ? agent.client.readResource(params) : {};
  });
  await page.addInitScript(hurry);
  await page.addScriptTag({ content: bundle });
  const context = { theme: "light", styles: { variables: { "--font-sans": "Inter, sans-serif" } } };
  await page.evaluate((card) => window.showCard(card), { html: resource.text, capabilities, context });
  await page.evaluate((input) => window.bridge.sendToolInput(input), { arguments: args });
  const result = answered ? await agent.call(tool, args) : undefined;
  if (result) await page.evaluate((result) => window.bridge.sendToolResult(result), alter(structuredClone(result)));

  const frame = page.frames()[1];
  const resolutionId = result?.structuredContent?.resolution?.resolutionId;
  return {
    page, frame, sent, result,
    calls: (name) => sent.call.filter((call) => call.name === name).map((call) => call.arguments),
    button: (name) => frame.getByRole("button", { name, exact: true }),
    sees: (text) => frame.locator("main > div").getByText(text).first().waitFor(),
    stored: async () => (await agent.call("get_model_resolution", { resolutionId })).structuredContent.resolution,
    inspect: (face) => inspect(page, frame, face),
  };
}

// inspect checks the card as it stands, light and dark, wide and narrow.
async function inspect(page, frame, face) {
  await frame.evaluate(`window.axe || (() => { ${axe.source} })(); undefined`);
  await frame.evaluate(() => (window.held = true)); // or a slow machine would use up the polls
  await page.mouse.move(0, 0);
  for (const [theme, width] of [["dark", 320], ["light", 320], ["dark", 720], ["light", 720]]) {
    await page.setViewportSize({ width, height: 1400 });
    await page.evaluate((theme) => window.bridge.sendHostContextChange({ theme }), theme);
    await frame.waitForFunction(([theme, width]) => getComputedStyle(document.body).colorScheme === theme &&
      innerWidth === width && innerHeight === Math.ceil(document.body.getBoundingClientRect().height), [theme, width]);
    const where = `${face}-${theme}-${width}`;
    assert.ok(await frame.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${where} is too wide`);
    const { violations } = await frame.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`), [], where);
    if (shots) await page.locator("iframe").screenshot({ path: `${shots}/${where}.png` });
  }
  await frame.evaluate(() => (window.held = false));
  if (shots && face === "low") await page.locator("iframe").screenshot({ path: `${shots}/readme.png` });
}
