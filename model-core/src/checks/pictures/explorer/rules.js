// The rules as they stand in the current state, and why one is broken.

// How a rule stands in this state, as a class and in words.
function standing(rule, run, breach) {
  if (breach?.panic) return ["broken", `panics: ${breach.panic}`];
  if (breach && rule.kind === "liveness") {
    const stops = rule.bug.loopStart === rule.bug.calls.length;
    return ["broken", stops ? "broken if nothing more happens" : "broken if this loop goes on forever"];
  }
  if (breach) return ["broken", "broken here"];
  if (rule.kind === "reachable") {
    if (lookOf(run.state).reached.includes(rule.slot)) return ["holds", "reached here"];
    return ["open", rule.verdict === "invalid" ? "not reached here, or anywhere" : "not reached here"];
  }
  const fromStart = rule.bug && `${count(rule.bug.calls.length, "step")} from the start`;
  if (rule.kind === "alwaysReachable") {
    if (rule.verdict === "holds") return ["holds", "can be reached from everywhere"];
    return ["open", rule.bug ? `is out of reach ${fromStart}` : `about all states; the check is ${rule.verdict}`];
  }
  if (rule.kind === "liveness") {
    if (rule.verdict === "holds") return ["holds", "holds on every fair run"];
    return ["open", rule.bug ? "an endless run can break it" : `about endless runs; the check is ${rule.verdict}`];
  }
  if (rule.bug) return ["holds", `holds here; its bug is ${fromStart}`];
  return ["holds", rule.verdict === "holds" ? "holds everywhere" : `holds here; the check is ${rule.verdict}`];
}

// Each line is a block, so that one that wraps stays under its own start.
const codeOf = (rule) => html("pre", {}, rule.code.split("\n").map((line) =>
  html("span", { style: `--hang: ${line.match(/^ */)[0].length + 2}ch` }, line)));

const withCode = (text) => text.split(/`([^`]*)`/).map((piece, i) => (i % 2 === 1 ? html("code", {}, piece) : piece));

function why(rule, run) {
  // A cause speaks of its counterexample's steps, and another run may break the rule another way.
  const cause = run.bugsAfter(run.at).includes(rule) ? rule.bug.cause.join("\n") : "";
  const parts = [
    rule.reason && html("p", {}, rule.reason),
    cause && html("p", { class: "cause" }, withCode(cause)),
    rule.code && codeOf(rule),
    rule.origin && html("p", { class: "faint" }, rule.origin),
  ];
  return parts.some(Boolean) && html("div", { class: "why" }, parts);
}

function showRules(run, breaches, commands) {
  const item = (rule) => {
    const breach = breaches.find(({ slot }) => slot === rule.slot);
    if (rule.kind === "implicit" && !breach && !rule.bug) return null;
    const [kind, words] = standing(rule, run, breach);
    const play = {
      "data-focus": `play ${rule.name}`,
      "aria-label": `Play the bug: ${rule.sentence}`,
      click: () => commands.play(rule.bug),
    };
    return html("li", { class: `rule ${kind}`, "data-rule": rule.name, title: rule.origin },
      html("span", { class: "sign", "aria-hidden": true }, { holds: "✓", broken: "✕", open: "·" }[kind]),
      html("div", {},
        html("p", { class: "sentence" }, breach?.sentence ?? rule.sentence),
        html("p", { class: "faint" }, words)),
      rule.bug && html("button", play, "▶\uFE0E Play"),
      breach && why(rule, run));
  };
  const items = data.rules.map(item).filter(Boolean);
  show("rules", items.length > 0 ? items : html("li", { class: "faint rule-less" }, "This model has no rules."));
  reveal($("rules"), $("rules").querySelector(".broken"));
}

