// The neighbourhood of the current state, in columns: the last steps, the next, and the ones after.
// A box says what changed. Arrows run only in the gaps between columns, so none crosses a box.

const MOST_NEXT = 24;
const MOST_AFTER_NEXT = 6;
const MOST_BOX_LINES = 5;
const LONGEST_BOX_LINE = 110;
const [NARROWEST_BOX, WIDEST_BOX, COLUMN_GAP] = [150, 280, 34];

// Ends at a word's end.
const shortened = (text) =>
  text.length <= LONGEST_BOX_LINE ? text : `${text.slice(0, LONGEST_BOX_LINE + 1).replace(/(?<=.{20})\s+\S*$/, "")} …`;

// Lets a line break before a call's arguments or a path's next step, rather than inside a word.
const breakable = (text) => shortened(text).split(/(?<=\w\()(?=[^)]{4})|(?<=\]\.)|(?<=\w)(?=\[)/).map((piece) => [piece, html("wbr", {})]);

// A line for each variable, or for each entry of one that is long.
function portrait(state) {
  return fieldsOf(state).filter(([, , isConstant]) => !isConstant).flatMap(([name, value]) =>
    textOf(value).length > LONGEST_WHOLE && ["list", "map", "record"].includes(kindOf(value))
      ? partsOf(value).map((part) => `${name}${stepInto(kindOf(value), part)} = ${textOf(part.value)}`)
      : `${name} = ${textOf(value)}`);
}

function stateBox({ title, lines, remark, breaches }, attributes) {
  const more = lines.length - MOST_BOX_LINES;
  return html(attributes.click ? "button" : "div",
    { ...attributes, class: classes("box", attributes.class, breaches.length > 0 && "broken") },
    title && html("b", {}, breakable(title)),
    lines.slice(0, MOST_BOX_LINES).map((line) => html("code", {}, breakable(line))),
    more > 0 && html("code", {}, `and ${more} more`),
    remark && html("small", {}, remark),
    breaches.map(({ sentence }) => html("small", { class: "warning" }, `broken: ${sentence}`)));
}

function pastBox(run, after, commands) {
  const step = run.steps[after - 1];
  const content = {
    title: step ? `${after}.\u00a0${sentenceOf(step)}` : "the start",
    lines: step ? effectLines(run.stateAfter(after - 1), step) : portrait(run.start),
    breaches: run.allBreachesAfter(after),
  };
  return stateBox(content, after === run.at ? { class: "lit" } : { click: () => commands.goTo(after) });
}

// A rule that is broken already would turn every box red.
function newBreaches(run, state, step) {
  const known = lookOf(run.state).breaches.map(({ slot }) => slot);
  return breachesOf(state, step).filter(({ slot }) => !known.includes(slot));
}

function nextBox(run, step, commands) {
  const earlier = Array.from({ length: run.at }, (_, i) => run.stateAfter(i)).lastIndexOf(step.state);
  const isReturn = earlier >= 0 && step.state !== run.state;
  const content = {
    title: sentenceOf(step),
    lines: effectLines(run.state, step),
    remark: step.state === NONE ? CUT_HERE : isReturn && `↩ back to the state ${earlier > 0 ? `after step ${earlier}` : "at the start"}`,
    breaches: newBreaches(run, step.state, step),
  };
  return stateBox(content, {
    class: run.isNext(step) && "kept",
    "data-focus": `box ${step.call}`,
    "aria-disabled": step.state === NONE,
    click: (event) => commands.take(step, event),
  });
}

// The states two steps on that are in no other column, each with the positions of its parents.
function statesAfter(run, next) {
  const known = new Set([NONE, run.state, ...next.map((step) => step.state)]);
  const parents = new Map();
  next.forEach((first, i) => {
    if (first.state === NONE || first.state === run.state) return;
    for (const { state } of stepsFrom(first.state).filter((step) => !known.has(step.state))) {
      parents.set(state, (parents.get(state) ?? new Set()).add(i));
    }
  });
  const middle = (positions) => [...positions].reduce((a, b) => a + b) / positions.size;
  return [...parents].sort(([, a], [, b]) => middle(a) - middle(b));
}

// Returns the picture, and a function that places its boxes and adds its arrows once it is on the page.
function nearby(run, room, commands) {
  const rank = (step) => (run.isNext(step) ? 0 : step.state === run.state ? 2 : 1);
  const choices = run.choices.toSorted((a, b) => rank(a) - rank(b));
  const next = choices.slice(0, MOST_NEXT);
  const boxWidth = (columns) => Math.floor((room - 24 - (columns - 1) * COLUMN_GAP) / columns);
  let later = boxWidth(3) >= NARROWEST_BOX ? statesAfter(run, next) : [];
  if (later.length > MOST_AFTER_NEXT || next.length < choices.length) later = [];

  const first = Math.max(run.at - (boxWidth(3) >= NARROWEST_BOX ? 2 : 1), 0);
  const past = Array.from({ length: run.at - first + 1 }, (_, i) => pastBox(run, first + i, commands));
  const nextBoxes = next.map((step) => nextBox(run, step, commands));
  const laterBoxes = later.map(([state]) =>
    stateBox({ lines: changesBetween(run.state, state).map(changeText), breaches: newBreaches(run, state, {}) }, {}));
  const column = (kind, title, ...boxes) => html("div", { class: kind }, html("h3", {}, title), boxes);
  const remark = choices.length === 0 ? whyNothingIsNext(run) : choices.length > next.length && `and ${choices.length - next.length} more`;
  const wires = svg("svg", { "aria-hidden": true });
  const width = Math.max(NARROWEST_BOX - 15, Math.min(boxWidth(later.length > 0 ? 3 : 2), WIDEST_BOX));
  const picture = html("div", { class: "nearby", style: `--box: ${width}px; --gap: ${COLUMN_GAP}px` },
    column("past", "So far", past),
    column("next", "One step on", nextBoxes, remark && html("p", { class: "faint" }, remark)),
    later.length > 0 && column("later", "Two steps on", laterBoxes),
    wires);

  const wire = (kind, points) => wires.append(svg("g", { class: classes("link", kind) }, arrow(points)));
  const side = (it, share) => ({ x: it.offsetLeft + it.offsetWidth * share, y: it.offsetTop + it.offsetHeight / 2 });
  const across = (from, to) => {
    const [a, b] = [side(from, 1), side(to, 0)];
    return [a, { x: a.x + 10, y: a.y }, { x: b.x - 18, y: b.y }, b];
  };
  const elbow = (from, to) => {
    const [a, b] = [side(from, 1), side(to, 0)];
    const [x, bend] = [a.x + 14, Math.sign(b.y - a.y) * Math.min(Math.abs(b.y - a.y) / 3, 12)];
    return [a, { x, y: a.y }, { x, y: a.y + bend }, { x, y: b.y - bend }, { x, y: b.y }, b];
  };
  function arrange() {
    // A short column stands level with the current box.
    for (const boxes of [nextBoxes, laterBoxes].filter((it) => it.length > 0)) {
      const middle = (side(boxes[0], 0).y + side(boxes.at(-1), 0).y) / 2;
      boxes[0].style.marginTop = `${Math.max(side(past.at(-1), 0).y - middle, 0)}px`;
    }
    past.slice(1).forEach((to, i) => {
      const { x } = side(to, 0.5);
      wire("walked", [{ x, y: past[i].offsetTop + past[i].offsetHeight }, { x, y: to.offsetTop }]);
    });
    later.forEach(([, parents], i) => parents.forEach((parent) => wire(null, across(nextBoxes[parent], laterBoxes[i]))));
    // The run's own next step is first, and its arrow goes on top.
    for (const to of nextBoxes.toReversed()) wire(to.matches(".kept") && "walked", elbow(past.at(-1), to));
  }
  return { picture, arrange, current: past.at(-1) };
}

