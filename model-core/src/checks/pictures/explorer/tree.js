// A state as a tree, with what the last step changed. Equal values have equal numbers.

const WIDEST_INLINE = 26;
const MOST_BRANCHES = 100;
const BRACKETS = { list: ["[", "]"], set: ["{", "}"], map: ["{", "}"], tuple: ["(", ")"], record: [" { ", " }"] };

const treeOf = (value) => data.values.trees[value];
const isLeaf = (value) => typeof treeOf(value) === "string";
const shapeOf = (value) => data.values.shapes[treeOf(value)[0]];

// Each part has a `key` to show, and an `id` by which it is matched with a part of another value.
function partsOf(value) {
  const { kind, fields } = shapeOf(value);
  const parts = treeOf(value).slice(1);
  if (kind === "map") {
    const keys = parts.filter((_, i) => i % 2 === 0);
    return keys.map((key, i) => ({ id: key, key: textOf(key), value: parts[2 * i + 1] }));
  }
  return parts.map((part, i) =>
    kind === "set" ? { id: part, key: "", value: part } : { id: i, key: fields[i] ?? `${i}`, value: part });
}

function inline(value, parts, write) {
  const { kind, name } = shapeOf(value);
  const isKeyed = kind === "map" || kind === "record";
  const items = parts.map((part, i) => [i > 0 ? ", " : "", isKeyed ? `${part.key}: ` : "", write(part)]);
  return [name, BRACKETS[kind][0], items, BRACKETS[kind][1]];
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
  value !== undefined && old !== undefined && !isLeaf(value) && !isLeaf(old) && treeOf(value)[0] === treeOf(old)[0];

function markedText({ value, old }) {
  if (value === old) return textOf(value);
  if (isComparable(value, old)) return inline(value, pairedParts(value, old), markedText);
  return [
    old !== undefined && html("del", {}, textOf(old)),
    old !== undefined && value !== undefined && " → ",
    value !== undefined && html("ins", {}, textOf(value)),
  ];
}

// The branches that the reader has opened or closed, by path.
const isOpen = new Map();

function branch(part, path, remark) {
  const { key, value, old } = part;
  const line = { class: value === old ? "line" : "line changed" };
  const label = key && html("span", { class: "key" }, key);
  if (value === undefined || isLeaf(value) || textOf(value).length <= WIDEST_INLINE) {
    return html("div", line, label, markedText(part), remark);
  }
  const isReplaced = old !== undefined && !isComparable(value, old);
  const parts = isComparable(value, old) ? pairedParts(value, old) : partsOf(value);
  const shown = parts.filter((inner, i) => i < MOST_BRANCHES || inner.value !== inner.old);
  const title = shapeOf(value).name || count(partsOf(value).length, "item");
  const toggle = (event) => isOpen.set(path, event.target.open);
  return html("details", { open: (isOpen.get(path) ?? true) ? "" : null, toggle },
    html("summary", line, label, isReplaced && [html("del", {}, textOf(old)), " → "], title, remark),
    html("div", { class: "branches" },
      shown.map((inner) => branch(inner, `${path}/${inner.key || inner.value}`)),
      shown.length < parts.length && html("small", {}, `and ${parts.length - shown.length} more`)));
}

function stateTree(state, before) {
  const old = fieldsOf(before);
  return fieldsOf(state).map(([key, value, isConstant], i) =>
    branch({ key, value, old: old[i][1] }, key, isConstant && html("small", {}, "constant")));
}

