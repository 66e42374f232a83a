// A run of the model, and the link that restores it. Nothing here touches the page.

const NONE = -1;
const LINK_VERSION = "1";
const MOST_STEPS_SPELT_OUT = 200;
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

class Run {
  constructor(start) {
    this.start = start;
    this.steps = [];
  }

  stateAfter(length) {
    return length === 0 ? this.start : this.steps[length - 1].state;
  }

  get state() {
    return this.stateAfter(this.steps.length);
  }

  get choices() {
    return this.steps.at(-1)?.panics ? [] : stepsFrom(this.state);
  }

  take(step) {
    const isHeld = step !== undefined && step.state !== NONE;
    if (isHeld) this.steps.push(step);
    return isHeld;
  }

  // Takes the next step of a counterexample, going round its loop if it has one.
  follow(bug) {
    const call = callOf(bug, this.steps.length);
    return this.take(this.choices.find((step) => step.call === call));
  }

  isOnTheWayTo(bug) {
    return this.start === bug.start && this.steps.every((step, i) => step.call === callOf(bug, i));
  }

  // The rules whose counterexamples this run has gone through to the end.
  get shownBugs() {
    return bugs.filter(({ bug }) => this.steps.length >= bug.calls.length && this.isOnTheWayTo(bug));
  }

  breachesAfter(length) {
    // Of a state alone, a refinement only asks whether a run may start there.
    const applies = ({ slot }) =>
      length === 0 || data.rules.find((rule) => rule.slot === slot).kind !== "refines";
    const ofState = lookOf(this.stateAfter(length)).breaches.filter(applies);
    return [...ofState, ...(this.steps[length - 1]?.breaches ?? [])];
  }

  // One for each rule that is broken here and now.
  get breaches() {
    const shown = this.shownBugs.map(({ slot, bug }) => ({ slot, sentence: bug.sentence, panic: null }));
    const all = [...this.breachesAfter(this.steps.length), ...shown];
    return all.filter(({ slot }, i) => all.findIndex((other) => other.slot === slot) === i);
  }

  get replayLine() {
    return `replay(start, &[${this.steps.map((step) => data.calls[step.call].literal).join(", ")}])`;
  }

  // Steps go by their text, so that a link outlives small changes to the model.
  get link() {
    const link = new URLSearchParams({ v: LINK_VERSION });
    const isLong = this.steps.length > MOST_STEPS_SPELT_OUT;
    const followed = isLong && bugs.find(({ bug }) => this.isOnTheWayTo(bug));
    if (followed) {
      link.set("bug", followed.name);
      link.set("steps", this.steps.length);
      return link;
    }
    if (this.start !== data.starts[0]) link.set("start", data.starts.indexOf(this.start));
    this.steps.forEach(({ call }, i) => {
      const choices = stepsFrom(this.stateAfter(i));
      link.append("do", namesOf(choices)[choices.findIndex((step) => step.call === call)]);
    });
    return link;
  }

  // As much of a link's run as the model allows, and what stopped the rest.
  static restore(link) {
    let run = new Run(data.starts[0]);
    const stop = (problem) => ({ run, problem });
    if ((link.get("v") ?? LINK_VERSION) !== LINK_VERSION) {
      return stop("This link is for another version of the explorer.");
    }
    if (link.has("bug")) {
      const bug = bugs.find((rule) => rule.name === link.get("bug"))?.bug;
      if (!bug) return stop(`The link plays a bug in “${link.get("bug")}”, but this model has none.`);
      run = new Run(bug.start);
      const length = Math.min(Number(link.get("steps") ?? bug.calls.length), bug.calls.length + 10_000);
      while (run.steps.length < length && run.follow(bug));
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

