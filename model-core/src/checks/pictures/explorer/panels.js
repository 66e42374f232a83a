// Shows a run in the page's panels. What the reader does there goes to `commands`.

const MOST_ACTIONS_UNFILTERED = 12;
const MOST_ACTIONS = 100;
const STEPS_AT_EACH_END = 40;
const MOST_STARTS = 200;

const sentenceOf = (step) => data.calls[step.call].sentence;
const loopOf = (run) => run.shownBugs.map(({ bug }) => bug).find((bug) => bug.loopStart !== null);

function showStatus(run, breaches) {
  const last = run.steps.at(-1);
  let words = last ? sentenceOf(last) : "Pick what happens next, and see whether the rules hold.";
  if (last?.returned) words += `, which returns ${last.returned}`;
  if (breaches.length > 0) words = `Broken: ${breaches.map((breach) => breach.sentence).join(" · ")}`;
  $("status").className = breaches.length > 0 ? "broken" : "";
  show("status", html("b", {}, last ? `Step ${run.steps.length} ` : "Start "), html("span", {}, words));
  for (const id of ["undo", "restart"]) $(id).setAttribute("aria-disabled", !last);
}

function whyNothingIsNext(run) {
  const look = lookOf(run.state);
  if (run.steps.at(-1)?.panics) return "The last step panicked, so the run ends here.";
  if (look.outside !== null) return `This state is out of bounds (${look.outside}), so the search goes no further.`;
  if (!isExpanded(run.state)) return "The page was cut here.";
  return look.isEnd ? "Nothing: the run has reached its end." : "Nothing: the model is stuck.";
}

function showActions(run, commands) {
  const { choices } = run;
  $("filter").hidden = choices.length <= MOST_ACTIONS_UNFILTERED;
  const wanted = $("filter").hidden ? "" : $("filter").value.toLowerCase();
  const matches = choices.filter((step) => sentenceOf(step).toLowerCase().includes(wanted));
  const button = (step, i) => {
    const isCut = step.state === NONE;
    const attributes = {
      class: "action",
      title: data.calls[step.call].text,
      "data-focus": `call ${step.call}`,
      "aria-disabled": isCut,
      "aria-keyshortcuts": i < 9 ? i + 1 : null,
      click: () => commands.take(step),
    };
    return html("button", attributes,
      i < 9 && html("kbd", { "aria-hidden": true }, i + 1),
      html("span", {}, sentenceOf(step), isCut && html("p", { class: "faint" }, "The page was cut here.")));
  };
  const remark =
    choices.length === 0 ? whyNothingIsNext(run)
    : matches.length === 0 ? "No action matches the filter."
    : matches.length > MOST_ACTIONS && `Filter to see ${count(matches.length - MOST_ACTIONS, "more action")}.`;
  show("actions", matches.slice(0, MOST_ACTIONS).map(button), remark && html("p", { class: "faint" }, remark));
}

function showDisabled(run) {
  if (!isExpanded(run.state) || run.steps.at(-1)?.panics) return show("disabled");
  const refusals = menuOf(run.state)[1];
  const enabled = new Set(run.choices.map((step) => data.calls[step.call].action));
  const items = data.actions.flatMap((action, position) => {
    const own = refusals.filter(([refused]) => refused === position);
    if (own.length === 0 && !enabled.has(position)) {
      const why = action.hasParameters ? "has no arguments to choose from" : "is not offered";
      return html("li", {}, html("p", {}, action.sentence), html("p", { class: "faint" }, why));
    }
    return own.map(([, guard, calls, all]) => {
      const [condition, source] = action.guards[guard];
      return html("li", {},
        calls.map((call) => html("p", {}, data.calls[call].sentence)),
        all > calls.length && html("p", {}, `and ${count(all - calls.length, "other")}`),
        html("p", { class: "faint", title: source }, "needs ", html("code", {}, condition)));
    });
  });
  show("disabled", items.length > 0 && [html("h3", {}, "Not possible now"), html("ul", {}, items)]);
}

function showPath(run, commands) {
  const { length } = run.steps;
  const loop = loopOf(run);
  const isLooping = (after) => loop !== undefined && after > loop.loopStart;
  const remark = (text, kind = "") => html("li", { class: `faint ${kind}` }, text);
  const items = [];
  for (let after = 0; after <= length; after++) {
    if (after === STEPS_AT_EACH_END && length > 2 * STEPS_AT_EACH_END) {
      items.push(remark(`… ${count(length - 2 * STEPS_AT_EACH_END + 1, "more step")} …`));
      after = length - STEPS_AT_EACH_END + 1;
    }
    const [step, kept] = [run.steps[after - 1], after];
    const attributes = {
      title: "Go back to here",
      "data-focus": `step ${after}`,
      "aria-current": after === length ? "step" : null,
      click: () => commands.rewind(kept),
    };
    const kinds = [run.breachesAfter(after).length > 0 && "broken", isLooping(after) && "looping"];
    items.push(html("li", { class: kinds.filter(Boolean).join(" ") },
      html("button", attributes,
        html("span", { class: "number" }, after),
        html("span", {}, step ? sentenceOf(step) : "the start", step?.returned && ` → ${step.returned}`))));
    if (after === loop?.loopStart) {
      items.push(remark(after < length ? "↻ and then, again and again:" : "and then nothing more happens", "looping"));
    }
  }
  show("path", items);
  $("path").scrollTop = $("path").scrollHeight;
  show("replay", run.replayLine);
}

function showStarts(run) {
  $("start").hidden = data.starts.length < 2;
  if ($("start").hidden) return;
  const listed = new Set([...data.starts.slice(0, MOST_STARTS), run.start]);
  const text = (state) => fieldsOf(state).map(([name, value]) => `${name} = ${textOf(value)}`).join(", ");
  show("start",
    [...listed].map((state) => html("option", { value: state }, `Start with ${text(state)}`)),
    listed.size < data.starts.length && html("option", { disabled: "" }, `and ${count(data.starts.length - listed.size, "other")}`));
  $("start").value = run.start;
}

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
  if (rule.kind === "liveness") {
    if (rule.verdict === "holds") return ["holds", "holds on every fair run"];
    return ["open", rule.bug ? "an endless run can break it" : `about endless runs; the check is ${rule.verdict}`];
  }
  if (rule.bug) return ["holds", `holds here; bug in ${count(rule.bug.calls.length, "step")}`];
  return ["holds", rule.verdict === "holds" ? "holds everywhere" : `holds here; the check is ${rule.verdict}`];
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
        html("p", { class: "faint" }, words),
        breach && rule.reason && html("p", { class: "faint" }, rule.reason)),
      rule.bug && html("button", play, "▶\uFE0E Play"));
  };
  const items = data.rules.map(item).filter(Boolean);
  show("rules", items.length > 0 ? items : html("li", { class: "faint rule-less" }, "This model has no rules."));
}

