// The values in states, and what differs between two. Equal values have equal numbers.

const BRACKETS = {
  list: ["[", "]"], set: ["{", "}"], network: ["{", "}"], map: ["{", "}"], tuple: ["(", ")"], record: [" { ", " }"],
};
// A value with longer text is shown by what differs in it.
const LONGEST_WHOLE = 32;

const treeOf = (value) => data.values.trees[value];
const isLeaf = (value) => typeof treeOf(value) === "string";
const shapeOf = (value) => data.values.shapes[treeOf(value)[0]];
const kindOf = (value) => (isLeaf(value) ? "leaf" : shapeOf(value).kind);

// Each part has a `key` to show, and an `id` by which it is matched with a part of another value.
function partsOf(value) {
  const { kind, fields } = shapeOf(value);
  const parts = treeOf(value).slice(1);
  if (kind === "map") {
    const keys = parts.filter((_, i) => i % 2 === 0);
    return keys.map((key, i) => ({ id: key, key: textOf(key), value: parts[2 * i + 1] }));
  }
  return parts.map((part, i) =>
    kind === "set" || kind === "network" ? { id: part, key: "", value: part } : { id: i, key: fields[i] ?? `${i}`, value: part });
}

// `keep` gets each item with the comma after it.
function inline(value, parts, write, keep = (item) => item) {
  const { kind, name } = shapeOf(value);
  if (kind === "envelope") return [write(parts[0]), " → ", write(parts[1]), ": ", write(parts[2])];
  const isKeyed = kind === "map" || kind === "record";
  const items = parts.map((part, i) =>
    [i > 0 ? " " : "", keep([isKeyed ? `${part.key}: ` : "", write(part), i + 1 < parts.length ? "," : ""])]);
  return [kind === "network" ? "" : name, BRACKETS[kind][0], items, BRACKETS[kind][1]];
}

function textOf(value) {
  if (isLeaf(value)) return treeOf(value);
  return inline(value, partsOf(value), (part) => textOf(part.value)).flat(Infinity).join("");
}

// The parts of both values, each with its `old` value. A part that is gone has no `value`.
function pairedParts(value, old) {
  const [parts, oldParts] = [partsOf(value), partsOf(old)];
  if (shapeOf(value).kind === "list" && parts.length !== oldParts.length) {
    const most = Math.min(parts.length, oldParts.length);
    let [head, tail] = [0, 0];
    while (head < most && parts[head].value === oldParts[head].value) head++;
    while (head + tail < most && parts.at(-1 - tail).value === oldParts.at(-1 - tail).value) tail++;
    const kept = (part) => ({ ...part, old: part.value });
    return [
      ...parts.slice(0, head).map(kept),
      ...oldParts.slice(head, oldParts.length - tail).map(gone),
      ...parts.slice(head, parts.length - tail),
      ...parts.slice(parts.length - tail).map(kept),
    ];
  }
  const unmatched = Map.groupBy(oldParts, (part) => part.id);
  const paired = parts.map((part) => ({ ...part, old: unmatched.get(part.id)?.pop()?.value }));
  return [...[...unmatched.values()].flat().map(gone), ...paired];
}

const gone = ({ key, value }) => ({ key, old: value });

const isComparable = (value, old) =>
  value !== undefined && old !== undefined && !isLeaf(value) && !isLeaf(old) &&
  (treeOf(value)[0] === treeOf(old)[0] || (kindOf(value) === "network" && kindOf(old) === "network"));

// Two texts as the words that they start with alike, those that differ, and those that end both.
function differingWords(old, text) {
  const [a, b] = [old, text].map((it) => it.match(/[\p{L}\p{N}_]+|[^]/gu) ?? []);
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const middle = (words) => words.slice(head, words.length - tail).join("");
  return { head: a.slice(0, head).join(""), went: middle(a), came: middle(b), tail: a.slice(a.length - tail).join("") };
}

const isLongLeaf = ({ value, old }) =>
  [value, old].every((it) => it !== undefined && isLeaf(it)) && textOf(value).length > LONGEST_WHOLE;

const stepInto = (kind, { key }) => (kind === "list" || kind === "map" ? `[${key}]` : `.${key}`);

// A change has a `path` of steps such as `.term` and `[1]`. One with no `old` adds an item, and one
// with no `value` removes one.
function changesIn(path, { value, old }) {
  if (value === old) return [];
  const kind = kindOf(value);
  const isWrapper = kind === "tuple" && shapeOf(value).name && textOf(value).length <= LONGEST_WHOLE;
  if (!isComparable(value, old) || isWrapper) return [{ path, value, old }];
  return pairedParts(value, old).flatMap((part) => {
    if (part.value === undefined || part.old === undefined) {
      return { ...part, path, key: kind === "map" && part.key, isMessage: kind === "network" };
    }
    return changesIn([...path, stepInto(kind, part)], part);
  });
}

function changesBetween(before, state) {
  const old = fieldsOf(before);
  return fieldsOf(state).flatMap(([name, value], i) => changesIn([`.${name}`], { value, old: old[i][1] }));
}

const pathText = (path) => path.join("").replace(/^\./, "");

// The value at a path, as a change to it.
function became(state, wanted) {
  function find(path, value) {
    if (pathText(path) === wanted) return [{ path, value, isProcess: true }];
    if (isLeaf(value) || !wanted.startsWith(pathText(path))) return [];
    return partsOf(value).flatMap((part) => find([...path, stepInto(kindOf(value), part)], part.value));
  }
  return fieldsOf(state).flatMap(([name, value]) => find([`.${name}`], value))[0];
}

// As reports write it: `term 1 → 2`, `log +7`.
function changeText(change) {
  const { path, key, value, old, isMessage } = change;
  const item = (it) => (key ? `{${key}: ${textOf(it)}}` : textOf(it));
  if (change.isProcess) return `${pathText(path)} → ${textOf(value)}`.trimStart();
  if (isMessage) return value === undefined ? `${pathText(path)} -${item(old)}` : `sends ${item(value)}`;
  if (value === undefined) return `${pathText(path)} -${item(old)}`;
  if (old === undefined) return `${pathText(path)} +${item(value)}`;
  if (isLongLeaf(change)) {
    const { head, went, came, tail } = differingWords(textOf(old), textOf(value));
    const lead = head.match(/\S+\s*$/)?.[0] ?? "";
    return `${pathText(path)} ${lead === head ? "" : "… "}${lead}${went} → ${came}${tail && " …"}`;
  }
  return `${pathText(path)} ${/^(true|false)$/.test(textOf(value)) ? "" : `${textOf(old)} `}→ ${textOf(value)}`;
}

