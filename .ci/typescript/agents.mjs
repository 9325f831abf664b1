// Gets from resolve to confirm through the TypeScript client and three agent
// libraries, over HTTP on loopback. A script plays the model: it knows only the
// tools and the results that the library would hand to one.
//
// Usage: node agents.mjs HOST...
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { createMCPClient } from "@ai-sdk/mcp";
import { MCPAdapter } from "@langchain/mcp-adapters";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { Agent, MCPServerStreamableHttp, Runner, Usage, setTracingDisabled } from "@openai/agents";

setTracingDisabled(true);

// model yields each call that it makes, and is given the texts of the result.
function* model(names, key) {
  const tool = (name) => names.find((n) => n.endsWith(name)) ?? assert.fail(`${name} was not offered`);
  const output = (texts) => JSON.parse(texts.at(-1) ?? assert.fail("the model was handed no text"));

  const request = { query: "oak chair", revision: 0 };
  const { resolution, review } = output(yield [tool("resolve_model_request"), { request, idempotencyKey: `resolve-${key}` }]);
  const confirmation = {
    resolutionId: resolution.resolutionId,
    candidateId: resolution.bestCandidate.candidateId,
    confirmationToken: resolution.bestCandidate.confirmationToken,
    viewSha256s: review.reviewViews.map((view) => view.original.sha256),
    semanticRiskAccepted: false,
    idempotencyKey: `confirm-${key}`,
  };
  const confirmed = output(yield [tool("confirm_model_candidate"), confirmation]);
  return confirmed.code ?? confirmed.resolution.state;
}

// textsOf returns the text parts of what a library hands to a model.
function textsOf(content) {
  return [content].flat().flatMap((part) => (typeof part === "string" ? part : (part.text ?? [])));
}

// play runs the model against call, which returns what the model is handed.
async function play(script, call) {
  let step = script.next();
  while (!step.done) step = script.next(textsOf(await call(...step.value)));
  return step.value;
}

const libraries = {
  async "@modelcontextprotocol/sdk"(url, headers, key, ask) {
    const client = new Client({ name: "assetmcp-client-check", version: "1.0.0" }, { capabilities: ask && { elicitation: { form: {} } } });
    if (ask) client.setRequestHandler(ElicitRequestSchema, ask);
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    const names = (await client.listTools()).tools.map((tool) => tool.name);
    return play(model(names, key), async (name, args) => (await client.callTool({ name, arguments: args })).content).finally(() => client.close());
  },

  async "@langchain/mcp-adapters"(url, headers, key) {
    const adapter = new MCPAdapter({ servers: { assets: { url, headers } } });
    const tools = Object.fromEntries((await adapter.listTools()).map((tool) => [tool.name, tool]));
    const call = async (name, args) => (await tools[name].invoke({ type: "tool_call", id: name, name, args })).content;
    return play(model(Object.keys(tools), key), call).finally(() => adapter.close());
  },

  async "@ai-sdk/mcp"(url, headers, key) {
    const client = await createMCPClient({ transport: { type: "http", url, headers } });
    const tools = await client.tools();
    const call = async (name, input) => {
      const output = await tools[name].execute(input, { toolCallId: name, messages: [] });
      return (await tools[name].toModelOutput({ toolCallId: name, input, output })).value;
    };
    return play(model(Object.keys(tools), key), call).finally(() => client.close());
  },

  // This library shapes a result inside its loop, so the script stands where its model would.
  async "@openai/agents"(url, headers, key) {
    const server = new MCPServerStreamableHttp({ url, requestInit: { headers } });
    await server.connect();
    let script;
    async function getResponse({ tools, input }) {
      script ??= model(tools.map((tool) => tool.name), key);
      const { done, value } = script.next(textsOf(input.at(-1).output ?? []));
      const item = done
        ? { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: String(value) }] }
        : { type: "function_call", callId: value[0], name: value[0], arguments: JSON.stringify(value[1]) };
      return { usage: new Usage(), output: [item] };
    }
    const agent = new Agent({ name: "check", model: { getResponse }, mcpServers: [server] });
    const run = new Runner({ tracingDisabled: true }).run(agent, "Find an oak chair and confirm it.");
    return (await run.finally(() => server.close())).finalOutput;
  },
};

// serve starts a host, calls use with its URL and the headers to send, and stops it.
async function serve(command, flags, use) {
  const host = spawn(command, ["-http", "127.0.0.1:0", ...flags], { stdio: ["ignore", "inherit", "pipe"] });
  try {
    let printed = "";
    for await (const line of createInterface({ input: host.stderr })) {
      const [, token, url] = (printed += `${line}\n`).match(/bearer token: (\S+)\nserving (\S+)\n/) ?? [];
      if (url) return await use(url, { Authorization: `Bearer ${token}` });
    }
    assert.fail(`${command} did not start: ${printed}`);
  } finally {
    host.kill();
  }
}

for (const command of process.argv.slice(2)) {
  // In the canonical form, it is the adapter that adds the text.
  for (const flags of [[], ["-portable"]]) {
    await serve(command, flags, async (url, headers) => {
      for (const [i, [name, run]] of Object.entries(libraries).entries()) {
        assert.equal(await run(url, headers, `key-${i}`), "completed", name);
        console.log(`${[`${name},`, command, ...flags].join(" ")}: confirmed`);
      }
    });
  }

  // This client speaks protocol 2025-11-25, so the host must ask it within a session.
  await serve(command, ["-approval"], async (url, headers) => {
    const run = libraries["@modelcontextprotocol/sdk"];
    assert.equal(await run(url, headers, "yes", () => ({ action: "accept", content: {} })), "completed");
    assert.equal(await run(url, headers, "no", () => ({ action: "decline" })), "PERMISSION_DENIED");
    assert.equal(await run(url, headers, "mute"), "PERMISSION_DENIED");
    console.log(`@modelcontextprotocol/sdk, ${command} -approval: confirmed only when accepted`);
  });
}
