// The browser's half of a client: it puts the card in a sandboxed frame, under the
// official AppBridge. rig.mjs bundles it, and supplies window.relay.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the extension has a client allow a page that names no domain.
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

window.showCard = async ({ html, capabilities, context }) => {
  const frame = document.createElement("iframe");
  frame.title = "Review card";
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = 0;
  document.body.append(frame);

  const bridge = new AppBridge(null, { name: "card-check", version: "1" }, capabilities, { hostContext: context });
  window.bridge = bridge;
  bridge.oncalltool = (params) => window.relay("call", params);
  bridge.onreadresource = (params) => window.relay("read", params);
  bridge.onupdatemodelcontext = (params) => window.relay("context", params);
  bridge.onmessage = (params) => window.relay("message", params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onerror = (error) => console.error(error.message);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
  await initialized;
};
