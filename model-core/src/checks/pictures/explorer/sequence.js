// The run as a sequence diagram. It draws what `Trace::sequence_diagram` does.

// With more than this many in the model, only the lanes that the run uses are drawn.
const MOST_IDLE_LANES = 6;
const MOST_NOTED_CHANGES = 8;

// Names as they first appear, and numbers in order.
function inOrder(lanes) {
  const distinct = [...new Map(lanes.map((lane) => [lane.id, lane])).values()];
  const families = Map.groupBy(distinct, (lane) => lane.title.replace(/\d/g, ""));
  return [...families.values()].flatMap((own) => own.sort((a, b) => a.title.localeCompare(b.title, "en", { numeric: true })));
}

function nodeLane(id) {
  const text = textOf(id);
  const letters = (it) => it.replace(/[_"]/g, "").toLowerCase();
  // `1` stands for `Id(1)`, and `bank` for `Bank`.
  const isNamed = (key) => letters(key) === letters(text) || text.match(/^\w+\((\d+)\)$/)?.[1] === key;
  return { id, title: /^-?\d+$/.test(text) ? `node ${text}` : text.replace(/^"(.*)"$/, "$1"), isNamed };
}

const processLane = (path) => ({ id: path, title: path, isNamed: () => false });

const lanesOf = (envelopes, steps) => inOrder([
  ...[...new Set(steps.flatMap((step) => step.processes.map(({ path }) => path)))].map(processLane),
  ...[...new Set(envelopes.flatMap((envelope) => endsOf(envelope).slice(0, 2)))].map(nodeLane),
]);

const hasNetwork = data.values.shapes.some((shape) => shape.kind === "network");
const allLanes = lanesOf([...data.values.trees.keys()].filter((it) => hasNetwork && kindOf(it) === "envelope"), data.offers);

// Each step's effects, with the step that sent each message that it took, and which of those that
// it sent were never taken.
function followMessages(run) {
  const [inFlight, lastSent] = [new Map(), new Map()];
  const all = run.steps.map((step, i) => ({ ...effectsOf(run.stateAfter(i), step), origins: new Map(), untaken: [] }));
  all.forEach(({ received, lost, sent, origins }, i) => {
    for (const envelope of [...received, ...lost]) origins.set(envelope, inFlight.get(envelope)?.shift() ?? lastSent.get(envelope));
    for (const envelope of sent) {
      inFlight.set(envelope, [...(inFlight.get(envelope) ?? []), i]);
      lastSent.set(envelope, i);
    }
  });
  for (const [envelope, origins] of inFlight) origins.forEach((i) => all[i].untaken.push(envelope));
  return all;
}

class Sequence {
  constructor(run) {
    this.run = run;
    this.effects = followMessages(run);
    const used = () => lanesOf(this.effects.flatMap(({ received, lost, sent }) => [...received, ...lost, ...sent]), run.steps);
    this.lanes = allLanes.length <= MOST_IDLE_LANES ? allLanes : used();
  }

  laneOf = (id) => this.lanes.findIndex((lane) => lane.id === id);
  ownerLane = (change) => this.lanes.findIndex((lane) => lane.isNamed(ownerOf(change).key));
  middleOf = (lane) => (lane < 0 ? 50 : (100 * (lane + 0.5)) / this.lanes.length);

  // The lane that took the step, as far as can be told.
  actor({ processes }, { received, sent, changes }) {
    if (processes.length > 0) return this.laneOf(processes[0].path);
    if (received.length > 0) return this.laneOf(endsOf(received[0])[1]);
    if (sent.length > 0) return this.laneOf(endsOf(sent[0])[0]);
    const owners = new Set(changes.map(this.ownerLane).filter((lane) => lane >= 0));
    return owners.size === 1 ? [...owners][0] : -1;
  }

  arrow(kind, envelope, words, remark) {
    const [from, to] = endsOf(envelope).slice(0, 2).map(this.laneOf);
    const [a, b] = [from, to].map(this.middleOf);
    const attributes = {
      class: classes("message", kind, from > to && "leftward", from === to && "own"),
      style: `--at: ${(a + b) / 2}; --span: ${Math.abs(a - b)}`,
    };
    return html("span", attributes,
      html("span", { class: "words" }, words, remark && [" ", html("small", {}, remark)]),
      html("i", { role: "img", "aria-label": `from ${this.lanes[from].title} to ${this.lanes[to].title}` }));
  }

  note(lane, kind, ...content) {
    return html("span", { class: classes("note", kind, lane < 0 && "wide"), style: `--at: ${this.middleOf(lane)}` }, content);
  }

  events(i) {
    const [step, effects] = [this.run.steps[i], this.effects[i]];
    const messageOf = (envelope) => textOf(endsOf(envelope)[2]);
    let untold = sentenceOf(step);
    const taken = (kind) => (envelope) => {
      const isTold = sentenceOf(step).includes(textOf(envelope));
      if (isTold) untold = null;
      const words = isTold ? sentenceOf(step).replace(textOf(envelope), () => messageOf(envelope)) : messageOf(envelope);
      const origin = effects.origins.get(envelope);
      return this.arrow(kind, envelope, words, origin + 1 < i && `sent in step ${origin + 1}`);
    };
    const arrows = [...effects.received.map(taken("received")), ...effects.lost.map(taken("lost"))];

    const actor = this.actor(step, effects);
    const code = (text) => html("code", {}, text);
    const notes = new Map([[actor, [untold && html("b", {}, untold), ...resultsOf(step).map(code)].filter(Boolean)]]);
    for (const change of effects.changes.slice(0, MOST_NOTED_CHANGES)) {
      const [lane, text] =
        change.isProcess ? [this.laneOf(pathText(change.path)), changeText({ ...change, path: [] })]
        : this.ownerLane(change) >= 0 ? [this.ownerLane(change), withinOwner(change)]
        : [actor, changeText(change)];
      notes.set(lane, [...(notes.get(lane) ?? []), code(shortened(text))]);
    }
    const more = effects.changes.length - MOST_NOTED_CHANGES;
    if (more > 0) notes.get(actor).push(code(`and ${count(more, "more change")}`));
    return [
      arrows,
      [...notes].map(([lane, lines]) => lines.length > 0 && this.note(lane, null, lines)),
      effects.untaken.map((envelope) => this.arrow("in-flight", envelope, messageOf(envelope), "still in flight")),
    ];
  }

  row(after) {
    const { run } = this;
    const isFirstBroken = run.isBrokenAfter(after) && (after === 0 || !run.isBrokenAfter(after - 1));
    return html("span", { class: "events" },
      after === 0 ? this.note(-1, null, "the start") : this.events(after - 1),
      isFirstBroken && run.allBreachesAfter(after).map(({ sentence }) => this.note(-1, "warning", `Broken: ${sentence}`)));
  }
}

function showSequence(run, commands) {
  const sequence = new Sequence(run);
  const lanes = Math.max(sequence.lanes.length, 1);
  $("sequence").style.cssText = `--lanes: ${lanes}; --lane: ${100 / lanes}`;
  show("sequence",
    html("div", { class: "lanes" }, sequence.lanes.map(({ title }) => html("span", {}, html("b", {}, title)))),
    html("ol", {}, stepItems(run, commands, "sequence", (after) => sequence.row(after))),
    run.steps.length === 0 && html("p", { class: "faint" }, "The steps of the run will be drawn here."));
  reveal($("sequence"), $("sequence").querySelector("[aria-current]"));
}

