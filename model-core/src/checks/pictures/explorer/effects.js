// What one step did: its changes, by node, and its messages. It follows report/effects.rs.

const LONGEST_SHARED_LINE = 90;

const endsOf = (envelope) => treeOf(envelope).slice(1);
const sentenceOf = (step) => data.calls[step.call].sentence;

function repeats(value, envelope) {
  if (isLeaf(value)) return false;
  const parts = treeOf(value).slice(1);
  if (kindOf(value) === "network") return shapeOf(value).name.startsWith("repeating") && parts.includes(envelope);
  return parts.some((part) => repeats(part, envelope));
}

function effectsOf(before, step) {
  const { envelopes, isLoss } = data.calls[step.call];
  let all = step.state === NONE ? [] : changesBetween(before, step.state);
  // Where a process waited is in the sentence. Where it waits now may read the same.
  for (const { path } of step.state === NONE || step.panics ? [] : step.processes) {
    const now = became(step.state, path);
    if (now) all = [...all.filter((change) => now.path.some((it, i) => it !== change.path[i])), now];
  }
  const messages = (side) => all.filter((it) => it.isMessage && it[side] !== undefined).map((it) => it[side]);
  const taken = messages("old");
  // Receiving leaves no mark on a repeating network, nor does a step that panics on any.
  const leftNoMark = (envelope) => step.panics || fieldsOf(before).some(([, value]) => repeats(value, envelope));
  taken.push(...envelopes.filter((envelope) => !taken.includes(envelope) && leftNoMark(envelope)));
  return {
    changes: all.filter((change) => !change.isMessage),
    received: isLoss ? [] : taken,
    lost: isLoss ? taken : [],
    sent: messages("value"),
  };
}

// The node that a change seems to belong to: its `key`, and how many steps of the path lead to it.
function ownerOf({ path }) {
  const index = path.findIndex((step) => step.startsWith("["));
  const key = path[index]?.slice(1, -1);
  if (index >= 0 && path[index + 1]?.startsWith(".")) return { key, depth: index + 1 };
  if (index === 1) return { key, depth: 0 };
  return { key: path[0].slice(1), depth: path.length > 1 ? 1 : 0 };
}

const withinOwner = (change) => changeText({ ...change, path: change.path.slice(ownerOf(change).depth) });

// `nodes[0]: term 0 → 1, log +7` for each node where that is short, and else a line for each change.
function changeLines(changes) {
  const placeOf = (change) => pathText(change.path.slice(0, ownerOf(change).depth));
  return [...Map.groupBy(changes, placeOf)].flatMap(([place, own]) => {
    const line = `${place}: ${own.map(withinOwner).join(", ")}`;
    return place && own.length > 1 && line.length <= LONGEST_SHARED_LINE ? line : own.map(changeText);
  });
}

// What came back to the processes, and to the caller.
function resultsOf(step) {
  const isTold = step.processes.length === 1 && sentenceOf(step).includes(step.processes[0].label);
  const results = step.processes.map(({ path, label, returned }) =>
    isTold ? returned && `returns ${returned}` : `${path} ${label}${returned ? `, which returns ${returned}` : ""}`).filter(Boolean);
  if (step.returned) results.push(`${results.length > 0 ? "the action " : ""}returns ${step.returned}`);
  return step.panics ? [...results, "panics"] : results;
}

// All that a step did that its sentence does not say. A message to several nodes is there once.
function effectLines(before, step) {
  const { changes, received, lost, sent } = effectsOf(before, step);
  const unnamed = (verb, envelopes) =>
    envelopes.filter((it) => !data.calls[step.call].envelopes.includes(it)).map((it) => `${verb} ${textOf(it)}`);
  const broadcasts = [...Map.groupBy(sent.map(endsOf), ([from, , message]) => `${from} ${message}`).values()];
  const sends = broadcasts.map((all) =>
    `sends ${textOf(all[0][0])} → ${all.map(([, to]) => textOf(to)).join(", ")}: ${textOf(all[0][2])}`);
  const isQuiet = changes.length + sent.length + lost.length === 0 && !step.panics && step.state !== NONE;
  return [
    ...resultsOf(step), ...changeLines(changes), ...unnamed("receives", received), ...unnamed("loses", lost), ...sends,
    ...(isQuiet ? [received.length > 0 ? "nothing else changes" : "nothing changes"] : []),
  ];
}

