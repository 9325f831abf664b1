// The host is the client that shows this page. It speaks MCP Apps, which is
// JSON-RPC over postMessage, and passes tool calls and reads on to the server.

const host = {
  capabilities: {},
  waiting: new Map(), // for the answer to each request, by id
  lastID: 0,

  send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*"); // a sandboxed page cannot know its host's origin
  },

  // There is no time limit, since the host may be asking the person to approve the call.
  request(method, params) {
    return new Promise((resolve, reject) => {
      this.waiting.set(++this.lastID, { resolve, reject });
      this.send({ id: this.lastID, method, params });
    });
  },

  // connect takes a handler for each method that the host may send.
  async connect(handlers) {
    handlers = new Map(Object.entries({ ...handlers, ping() {}, "ui/notifications/host-context-changed": applyTheme }));
    addEventListener("message", ({ source, data }) => {
      if (source === parent && data?.jsonrpc === "2.0") this.receive(data, handlers);
    });
    const { hostCapabilities, hostContext } = await this.request("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "assetmcp review card", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline"] },
    });
    this.capabilities = hostCapabilities ?? {};
    applyTheme(hostContext ?? {});
    this.send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() => {
      this.send({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
    }).observe(document.body);
  },

  receive({ id, method, params, result, error }, handlers) {
    if (method === undefined) {
      this.waiting.get(id)?.[error ? "reject" : "resolve"](error ?? result);
      this.waiting.delete(id);
      return;
    }
    handlers.get(method)?.(params ?? {});
    if (id !== undefined) {
      this.send(handlers.has(method) ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
    }
  },

  // call returns the tool's answer as readResult gives it, and never throws.
  call(name, args) {
    return this.request("tools/call", { name, arguments: args }).then(readResult, () => ({ refusal: { code: "NO_ANSWER" } }));
  },

  // read returns a resource's contents, or undefined if they cannot be had.
  async read(uri) {
    if (!this.capabilities.serverResources) return undefined;
    return this.request("resources/read", { uri }).then((result) => result.contents?.[0], () => undefined);
  },
};

function applyTheme({ theme, styles }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (name.startsWith("--")) style.setProperty(name, value ?? "");
  }
}

// readResult returns a tool result as {output, images} or as {refusal}.
function readResult({ isError, structuredContent, content = [], resultType }) {
  if (resultType === "input_required") return { refusal: { code: "NOT_ASKED" } };
  const text = parseJSON(content.find((block) => block.type === "text")?.text);
  const output = structuredContent ?? text;
  if (isError || !(output?.resolution || output?.matches)) return { refusal: text?.code ? text : { code: "NO_ANSWER" } };
  return { output, images: content.filter((block) => block.type === "image").map((block) => block.data) };
}

function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

