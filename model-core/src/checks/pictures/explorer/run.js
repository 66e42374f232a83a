// A run of the model, and the link that restores it. Nothing here touches the page.

const NONE = -1;
const LINK_VERSION = "1";
const MOST_STEPS_SPELT_OUT = 200;
const WIDEST_REPLAY = 100;
const bugs = data.rules.filter((rule) => rule.bug);

// A state's row has its look, its menu, where each of the menu's offers leads, and its fields.
const lookOf = (state) => data.looks[data.states[state][0]];
const menuOf = (state) => data.menus[data.states[state][1]] ?? [[], []];
const isExpanded = (state) => data.states[state][1] !== NONE;
const fieldsOf = (state) =>
  data.states[state].slice(2 + menuOf(state)[0].length).map((field) => data.fields[field]);

// A step that panics leaves the run in the state before it.
function stepsFrom(state) {
  return menuOf(state)[0].map((number, position) => {
    const offer = data.offers[number];
    const target = data.states[state][2 + position];
    return { ...offer, state: offer.panics ? state : target };
  });
}

const ruleOf = ({ slot }) => data.rules.find((rule) => rule.slot === slot);

// The rules that a step breaks, or the state after it. With no step, those that a start breaks.
function breachesOf(state, step) {
  // Of a state alone, a refinement only asks whether a run may start there.
  const ofState = state === NONE ? [] : lookOf(state).breaches.filter((it) => !step || ruleOf(it).kind !== "refines");
  return oncePerRule([...ofState, ...(step?.breaches ?? [])]);
}

const oncePerRule = (all) => all.filter(({ slot }, i) => all.findIndex((other) => other.slot === slot) === i);

// The reader stands after the first `at` steps. The others are kept until a different step is taken.
class Run {
  constructor(start) {
    this.start = start;
    this.steps = [];
    this.at = 0;
  }

  // A counterexample, or this many steps of it.
  static of(bug, length = bug.calls.length) {
    const run = new Run(bug.start);
    while (run.at < length && run.follow(bug));
    return run;
  }

  stateAfter(length) {
    return length === 0 ? this.start : this.steps[length - 1].state;
  }

  get state() {
    return this.stateAfter(this.at);
  }

  get stateBefore() {
    return this.stateAfter(Math.max(this.at - 1, 0));
  }

  get lastStep() {
    return this.steps[this.at - 1];
  }

  get choices() {
    return this.lastStep?.panics ? [] : stepsFrom(this.state);
  }

  isNext(step) {
    return this.steps[this.at]?.call === step.call;
  }

  take(step) {
    if (step === undefined || step.state === NONE) return false;
    if (!this.isNext(step)) this.steps.splice(this.at, Infinity, step);
    this.at++;
    return true;
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.steps.length));
  }

  // Takes the next step of a counterexample, going round its loop if it has one.
  follow(bug) {
    const call = callOf(bug, this.at);
    return this.take(this.choices.find((step) => step.call === call));
  }

  // The rules whose counterexamples the first `length` steps go through to the end.
  bugsAfter(length) {
    const isFollowed = (bug) => this.steps.every((step, i) => i >= length || step.call === callOf(bug, i));
    return bugs.filter(({ bug }) => this.start === bug.start && length >= bug.calls.length && isFollowed(bug));
  }

  // The endless counterexample that the whole run is, if it is one.
  get endless() {
    return this.bugsAfter(this.steps.length).map(({ bug }) => bug).find((bug) => bug.loopStart !== null);
  }

  get canGoForward() {
    return this.at < this.steps.length || this.endless?.loopStart < this.endless?.calls.length;
  }

  goForward() {
    if (this.at < this.steps.length) this.at++;
    else if (this.canGoForward) this.follow(this.endless);
  }

  breachesAfter(length) {
    return breachesOf(this.stateAfter(length), this.steps[length - 1]);
  }

  // With the rules that only a whole run can break, which are known by their counterexamples.
  allBreachesAfter(length) {
    const shown = this.bugsAfter(length).map(({ slot, bug }) => ({ slot, sentence: bug.sentence, panic: null }));
    return oncePerRule([...this.breachesAfter(length), ...shown]);
  }

  isBrokenAfter(length) {
    const isLastOfBug = bugs.some(({ bug }) => bug.calls.length === length);
    return (isLastOfBug ? this.allBreachesAfter(length) : this.breachesAfter(length)).length > 0;
  }

  get replayLine() {
    const literals = this.steps.slice(0, this.at).map((step) => data.calls[step.call].literal);
    const line = `replay(start, &[${literals.join(", ")}])`;
    return line.length <= WIDEST_REPLAY ? line : `replay(start, &[\n    ${literals.join(",\n    ")}\n])`;
  }

  // Steps go by their text, so that a link outlives small changes to the model.
  get link() {
    const link = new URLSearchParams({ v: LINK_VERSION });
    const { length } = this.steps;
    const isOnTheWay = ({ bug }) => this.start === bug.start && this.steps.every((it, i) => it.call === callOf(bug, i));
    const followed = length > MOST_STEPS_SPELT_OUT && bugs.find(isOnTheWay);
    if (followed) {
      link.set("bug", followed.name);
      link.set("steps", length);
    } else {
      if (this.start !== data.starts[0]) link.set("start", data.starts.indexOf(this.start));
      this.steps.forEach(({ call }, i) => {
        const choices = stepsFrom(this.stateAfter(i));
        link.append("do", namesOf(choices)[choices.findIndex((step) => step.call === call)]);
      });
    }
    if (this.at < length) link.set("at", this.at);
    return link;
  }

  // As much of a link's run as the model allows, and what stopped the rest.
  static restore(link) {
    let run = new Run(data.starts[0]);
    const stop = (problem) => {
      if (/^\d+$/.test(link.get("at"))) run.goTo(Number(link.get("at")));
      return { run, problem };
    };
    if ((link.get("v") ?? LINK_VERSION) !== LINK_VERSION) {
      return stop("This link is for another version of the explorer.");
    }
    if (link.has("bug")) {
      const bug = bugs.find((rule) => rule.name === link.get("bug"))?.bug;
      if (!bug) return stop(`The link plays a bug in “${link.get("bug")}”, but this model has none.`);
      run = Run.of(bug, Math.min(Number(link.get("steps") ?? bug.calls.length), bug.calls.length + 10_000));
      return stop(null);
    }
    const start = data.starts[Number(link.get("start"))];
    if (start === undefined) return stop("The link starts in a state that this model does not.");
    run = new Run(start);
    for (const name of link.getAll("do")) {
      if (!run.take(run.choices[namesOf(run.choices).indexOf(name)])) {
        return stop(`Step ${run.steps.length + 1} of the link, “${name}”, cannot be taken here. ` +
          "The model may have changed.");
      }
    }
    return stop(null);
  }
}

function callOf({ calls, loopStart }, position) {
  if (position < calls.length || loopStart === null) return calls[position];
  return calls[loopStart + ((position - loopStart) % (calls.length - loopStart))];
}

// Opaque arguments can differ and yet read the same.
function namesOf(steps) {
  const seen = new Map();
  return steps.map(({ call }) => {
    const { text } = data.calls[call];
    seen.set(text, (seen.get(text) ?? 0) + 1);
    return seen.get(text) === 1 ? text : `${text}~${seen.get(text)}`;
  });
}

