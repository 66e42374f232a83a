// Shows a run in the page's panels. What the reader does there goes to `commands`.

const MOST_ACTIONS_UNFILTERED = 12;
const MOST_ACTIONS = 100;
const STEPS_ON_EACH_SIDE = 60;
const MOST_STARTS = 200;
const MOST_TICKS = 60;
const CUT_HERE = `The page was cut here, by ${data.cut?.limit ?? "the limit on the size of a state"}.`;

function showStatus(run, breaches, commands) {
  const { at, steps, lastStep } = run;
  const hint = steps.length > 0 ? "" : `Pick what happens next${bugs.length > 0 ? ", or play a bug" : ""}.`;
  const position = at === 0 ? "Start" : at === steps.length ? `Step ${at}` : `Step ${at} of ${steps.length}`;
  show("step", html("b", {}, position), " ", lastStep ? sentenceOf(lastStep) : hint);
  const cause = breaches.map(ruleOf).find((rule) => rule.kind === "liveness")?.bug?.cause[0];
  show("outcome", breaches.length > 0
    ? html("button", { title: "Show why", click: commands.showWhy },
      html("b", {}, `Broken: ${breaches.map((breach) => breach.sentence).join(" · ")}`), cause && [". ", withCode(cause)])
    : lastStep && effectLines(run.stateBefore, lastStep).join("; "));
  $("status").className = breaches.length > 0 ? "broken" : "";
  $("status").scrollTop = 0;
}

function showControls(run, isPlaying) {
  const { at, steps: { length }, endless } = run;
  const enabled = {
    first: at > 0, back: at > 0, forward: run.canGoForward, last: at < length, restart: length > 0,
    play: length > 0 || bugs.length > 0,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) $(id).setAttribute("aria-disabled", !isEnabled);
  fill($("play"), isPlaying ? { "aria-label": "Pause", title: "Pause (P)" } : { "aria-label": "Play", title: "Play (P)" }, []);
  Object.assign($("timeline"), { max: length, value: at, disabled: length === 0, ariaValueText: `Step ${at} of ${length}` });

  const share = (steps) => `${(100 * steps) / Math.max(length, 1)}%`;
  const mark = (kind, from, to) => html("i", { class: kind, style: `left: ${share(from)}; ${to ? `width: ${share(to - from)}` : ""}` });
  const positions = Array.from({ length: length + 1 }, (_, i) => i);
  const breaks = positions.filter((i) => run.isBrokenAfter(i) && (i === 0 || !run.isBrokenAfter(i - 1)));
  show("marks",
    at > 0 && mark("past", 0, at),
    length <= MOST_TICKS && positions.slice(1, -1).map((i) => mark("tick", i)),
    endless?.loopStart < length && mark("loop", endless.loopStart, length),
    breaks.slice(0, MOST_TICKS).map((i) => mark("broken", i)));
}

function whyNothingIsNext(run) {
  const look = lookOf(run.state);
  if (run.lastStep?.panics) return "The last step panicked, so the run ends here.";
  if (look.outside !== null) return `This state is out of bounds (${look.outside}), so the search goes no further.`;
  if (!isExpanded(run.state)) return CUT_HERE;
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
      class: classes("action", run.isNext(step) && "kept"),
      title: data.calls[step.call].text,
      "data-focus": `call ${step.call}`,
      "aria-disabled": isCut,
      "aria-keyshortcuts": i < 9 ? i + 1 : null,
      click: (event) => commands.take(step, event),
    };
    return html("button", attributes,
      i < 9 && html("kbd", { "aria-hidden": true }, i + 1),
      html("span", {}, sentenceOf(step), isCut && html("p", { class: "faint" }, CUT_HERE)));
  };
  const remark =
    choices.length === 0 ? whyNothingIsNext(run)
    : matches.length === 0 ? "No action matches the filter."
    : matches.length > MOST_ACTIONS && `Filter to see ${count(matches.length - MOST_ACTIONS, "more action")}.`;
  show("actions", matches.slice(0, MOST_ACTIONS).map(button), remark && html("p", { class: "faint" }, remark));
}

function showDisabled(run) {
  if (!isExpanded(run.state) || run.lastStep?.panics) return show("disabled");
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

// The steps around the current one, each a button that goes there. `content` fills it.
function stepItems(run, commands, list, content) {
  const { at, steps: { length }, endless } = run;
  const [from, to] = [Math.max(at - STEPS_ON_EACH_SIDE, 0), Math.min(at + STEPS_ON_EACH_SIDE, length)];
  const remark = (text, kind) => html("li", { class: classes("faint", kind) }, text);
  const items = [from > 0 && remark(`… ${count(from, "earlier step")} …`)];
  for (let after = from; after <= to; after++) {
    const attributes = {
      "data-focus": `${list} ${after}`,
      "aria-current": after === at ? "step" : null,
      click: () => commands.goTo(after),
    };
    const kinds = classes(run.isBrokenAfter(after) && "broken", after > endless?.loopStart && "looping", after > at && "ahead");
    items.push(html("li", { class: kinds }, html("button", attributes, html("span", { class: "number" }, after), content(after))));
    if (after === endless?.loopStart) {
      items.push(remark(after < length ? "↻ and then, again and again:" : "and then nothing more happens", "looping"));
    }
  }
  return [items, to < length && remark(`… ${count(length - to, "later step")} …`)];
}

function showPath(run, commands) {
  const words = (step) => (step ? [sentenceOf(step), step.returned && ` → ${step.returned}`] : "the start");
  show("path", stepItems(run, commands, "path", (after) => html("span", {}, words(run.steps[after - 1]))));
  reveal($("path"), $("path").querySelector("[aria-current]"));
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

