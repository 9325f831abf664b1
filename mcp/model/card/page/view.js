// Drawing the card's state. Every value reaches the page through h, as a text
// node or an attribute, so none is ever read as markup.

function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value" || name === "checked") element[name] = value;
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// draw replaces only the parts that differ, so that a poll disturbs no typing or clicking.
function draw(focusID) {
  const focused = document.hasFocus() ? document.activeElement.id : "";
  for (const [id, part] of Object.entries({ heading, pictures, facts, notice, controls })) {
    const slot = document.getElementById(id);
    const next = slot.cloneNode();
    next.append(...[part()].flat().filter(Boolean));
    if (!next.isEqualNode(slot)) slot.replaceChildren(...next.childNodes);
  }
  const { title, badge } = headline();
  const announcement = document.getElementById("announcement");
  const words = card.busy ? "Sending…" : `${title}. ${badge}`;
  if (announcement.textContent !== words) announcement.textContent = words;
  const target = focusID ?? focused;
  if (target) (document.getElementById(target) ?? document.getElementById("title")).focus({ preventScroll: !focusID });
}

// The second click of a double click may land on a button that the first one drew.
function button(id, label, action, { primary, off } = {}) {
  const onclick = (event) => event.detail < 2 && !card.busy && action();
  return h("button", { id, type: "button", class: primary && "primary", "aria-disabled": Boolean(off || card.busy), onclick }, label);
}

function checkbox(id, label) {
  const onchange = (event) => {
    card.form[id] = event.target.checked;
    card.notice = undefined;
    draw();
  };
  // The attribute makes draw notice a box that has been reset.
  return h("label", { class: "check", "data-ticked": card.form[id] }, h("input", { id, type: "checkbox", checked: card.form[id], onchange }), label);
}

function callout({ tone, title, lines = [] }, ...more) {
  return h("div", { class: `callout ${tone}` }, h("strong", {}, title), lines.map((line) => h("p", {}, line)), more);
}

const nameOf = (model) => creditOf(model)?.title ?? spelledOut(assetOf(model)?.assetId ?? "new model");
const isLow = (model) => model.assessment.assurance !== "high";
const matchBadge = (model) => (isLow(model) ? { tone: "warning", badge: "Uncertain match" } : { tone: "success", badge: "Good match" });

function headline() {
  const { resolution, matches, rankerSelection } = card.output ?? {};
  const model = shownModel();
  if (card.refusal) return { ...explain(card.refusal), badge: "No result" };
  if (!card.output) return { title: "Looking for a model", tone: "plain", badge: "Working", working: true };
  if (matches) {
    if (model) return { title: nameOf(model), tone: "plain", badge: "Search result" };
    const lines = matches.length ? [] : [reasonFor(rankerSelection.reasonCode ?? "no-match")];
    return { title: matches.length ? count(matches.length, "match", "matches") : "No matches", tone: "plain", badge: "Search result", lines };
  }
  const { state, stateReasonCode } = resolution;
  if (state === "awaiting-confirmation") return { title: nameOf(model), ...matchBadge(model) };
  if (state === "completed") return { title: nameOf(model), tone: "success", badge: "Confirmed" };
  if (wordsFor(endings, state)) return { ...endings[state], lines: [reasonFor(stateReasonCode)] };
  const { title = spelledOut(state), text, step, waits } = wordsFor(stages, state) ?? {};
  const lines = [text, card.paused && "This card is no longer checking for progress."];
  return { title, step, lines, tone: "plain", badge: waits ? "Waiting" : "Working", working: !waits && !card.paused };
}

function heading() {
  const { title, tone, badge, lines = [], step, working } = headline();
  const revision = card.output?.resolution?.requestRevision;
  const context = [card.query && `You asked for “${card.query}”`, revision > 0 && `Try ${revision + 1} of ${lastRevision + 1}`].filter(Boolean);
  return [
    h("header", {},
      h("h1", { id: "title", tabindex: "-1", dir: "auto" }, title),
      h("span", { class: `badge ${tone}` }, working && h("span", { class: "spinner" }), badge),
      context.length > 0 && h("p", { class: "quiet" }, context.join(" · "))),
    step !== undefined && h("ol", { class: "steps", "aria-label": "Progress" },
      steps.map((name, i) => h("li", { class: i < step && "done", "aria-current": i === step && "step" }, name))),
    ...lines.filter(Boolean).map((line) => h("p", {}, line)),
  ];
}

function picture(data, view) {
  if (!data) return h("span", { class: "missing" }, data === undefined ? "Loading…" : "Not available");
  const alt = `${viewNames[view.kind]} view of ${nameOf(shownModel())}`;
  return h("img", { src: `data:image/png;base64,${data}`, alt, onerror: () => discardPicture(data) });
}

function pictures() {
  const views = shownViews();
  if (card.opened !== undefined && views.length > 0) return viewer(views);
  return views.length > 0 && h("div", { class: "views" }, views.map((view, i) =>
    h("button", { id: `view-${i}`, type: "button", title: "Open at full size", onclick: () => openOriginal(i) },
      picture(previewOf(view), view), h("span", { class: "caption", "aria-hidden": Boolean(previewOf(view)) }, viewNames[view.kind]))));
}

function viewer(views) {
  const view = views[card.opened];
  const original = originalOf(view);
  const close = () => change({ opened: undefined }, `view-${card.opened}`);
  const toggle = (id, label, pressed, onclick) => h("button", { id, type: "button", "aria-pressed": String(pressed), onclick }, label);
  return h("div", { class: "viewer", onkeydown: (event) => event.key === "Escape" && close() },
    h("div", { class: "row" },
      h("button", { id: "close", type: "button", onclick: close }, "All four views"),
      h("div", { class: "tabs", role: "group", "aria-label": "View" },
        views.map(({ kind }, i) => toggle(`tab-${i}`, viewNames[kind], i === card.opened, () => openOriginal(i)))),
      toggle("zoom", "Actual size", card.zoomed, () => change({ zoomed: !card.zoomed }))),
    h("div", { id: "original", class: card.zoomed ? "frame zoomed" : "frame", tabindex: 0, role: "group", "aria-label": "The picture" },
      picture(original || previewOf(view), view)),
    !original && h("p", { class: "quiet" }, original === undefined ? "Loading the full-size picture…" : "The full-size picture could not be loaded, so this is the small one."));
}

const fact = (term, value, detail) => h("div", {}, h("dt", {}, term), h("dd", {}, h("span", {}, value), detail && h("span", { class: "quiet" }, detail)));

function matchFact(model) {
  const { score, exactMatch, ranker } = model.assessment;
  const basis = exactMatch ? "Found by its identifier" : `Scored ${Math.round(score * 100)} of 100, ${evidenceModes[ranker.evidenceMode]}`;
  return fact("Match", isLow(model) ? "Low assurance" : "High assurance", basis);
}

function creditFact(model) {
  const { creator, notice, page } = creditOf(model) ?? {};
  const { attributionRequired } = model.rights;
  const unknown = attributionRequired ? "Ask your studio whom to credit" : "None needed";
  return fact("Credit", notice ?? creator ?? unknown, [notice && creator && !notice.includes(creator) && creator, page].filter(Boolean).join(" · "));
}

function evidence(model) {
  const { technicalProfile: profile, rights, provenance, assessment } = model;
  const { width, height, depth } = profile.dimensionsMetres;
  const warnings = assessment.fidelityWarnings;
  return [
    h("dl", {},
      matchFact(model),
      fact("Size", `${[width, height, depth].map(metres).join("\u2009×\u2009")}\u00a0m`, "Width, height, depth"),
      fact("Detail", count(profile.triangleCount, "triangle"), `${bytes(profile.byteLength)}, ${profile.textureByteLength ? "with" : "no"} textures`),
      fact("Licence", rights.licenseId, rights.attributionRequired ? "You must give credit" : "Cleared for use"),
      creditFact(model),
      model.assetRef?.disposition === "proposed"
        ? fact("Source", origins[provenance.kind] ?? spelledOut(provenance.kind), provenance.sourceId)
        : fact("Source", origins.catalog, `Version ${assetOf(model).version}`)),
    // A gate's name is the contract's. Its validator says what was really checked.
    h("ul", { class: "gates", "aria-label": "Checks passed" }, model.hardGates.map((gate) =>
      h("li", {}, gateNames[gate.kind], h("span", { class: "quiet" }, gate.validatorId)))),
    (warnings.length > 0 || model.fidelityGateOutcome === "low-only") &&
      callout({ tone: "warning", title: "Some detail was lost in processing", lines: warnings }),
  ];
}

function otherMatches(matches) {
  const others = matches.filter((match) => match !== shownModel());
  return others.length > 0 && h("section", {},
    h("h2", {}, shownModel() ? "Also found" : "Found"),
    h("ul", { class: "matches" }, others.map((match) => h("li", {},
      h("span", {}, nameOf(match), h("span", { class: "quiet" }, `${count(match.technicalProfile.triangleCount, "triangle")} · ${match.rights.licenseId}`)),
      h("span", { class: `badge ${matchBadge(match).tone}` }, matchBadge(match).badge)))));
}

function facts() {
  const model = shownModel();
  return [...(model ? evidence(model) : []), card.output?.matches && otherMatches(card.output.matches)];
}

function notice() {
  return card.notice && callout(card.notice);
}

function retryForm(resolution) {
  const field = ({ questionId, prompt }, i) => h("label", { class: "field" }, h("span", { dir: "auto" }, prompt), h("input", {
    id: `answer-${i}`, type: "text", maxlength: 500, autocomplete: "off", dir: "auto", value: card.form.answers.get(questionId) ?? "",
    oninput: (event) => card.form.answers.set(questionId, event.target.value),
    onkeydown: (event) => {
      if (event.key === "Enter" && !event.isComposing) retry(); // a sandbox may forbid real forms
    },
  }));
  return h("section", { class: "panel", "aria-labelledby": "retry-title" },
    h("h2", { id: "retry-title" }, "Try again"),
    questionsOf(resolution).map(field),
    shownModel() && checkbox("reject", "Not this one: do not offer this model again"),
    h("div", { class: "row" },
      button("send", card.busy ? "Searching…" : "Search again", retry, { primary: true }),
      button("back", "Back", () => change({ retrying: false, notice: undefined }, "retry"))));
}

function controls() {
  const { resolution, matches } = card.output ?? {};
  if (matches?.length) return h("p", { class: "quiet footer" }, "This was only a search, so there is nothing to confirm. To use a model, ask for it in the conversation.");
  if (!resolution) return undefined;
  const { state, requestRevision, finalAssetRef: asset } = resolution;
  if (asset) return callout({ tone: "success", title: "Ready to use", lines: [`It is in the catalogue as ${asset.assetId}, version ${asset.version}.`] });
  if (state === "cancelled") return undefined;
  if (!host.capabilities.serverTools) return h("p", { class: "quiet footer" }, "This app does not let the card reach the server. Go on in the conversation.");
  if (card.retrying) return retryForm(resolution);

  const deciding = state === "awaiting-confirmation";
  const running = isRunning(resolution);
  const buttons = [
    deciding && button("confirm", card.busy === tools.confirm ? "Confirming…" : "Confirm", confirm, { primary: true, off: obstacle() }),
    !running && requestRevision < lastRevision && button("retry", "Try again", () => change({ retrying: true, notice: undefined }, "answer-0"), { primary: !deciding }),
    running && card.paused && button("check", "Check again", checkAgain, { primary: true }),
    (deciding || (running && state !== "promoting")) && button("cancel", card.busy === tools.cancel ? "Cancelling…" : "Cancel", cancel),
  ].filter(Boolean);
  return [
    deciding && shownModel().assetRef.disposition === "proposed" &&
      callout({ tone: "plain", title: "This model is new", lines: ["Confirming publishes it to the catalogue, where others can use it."] }),
    deciding && isLow(shownModel()) &&
      callout({ tone: "warning", title: "This may not be what you asked for" }, checkbox("accept", "I have looked at the four views, and I accept this model")),
    buttons.length > 0 && h("div", { class: "row" }, buttons),
    !running && requestRevision >= lastRevision && h("p", { class: "quiet" }, "This was the last try. For another search, ask again in the conversation."),
  ];
}

