// A state as a tree, with what the last step changed.

const MOST_BRANCHES = 100;
// A record reads better wrapped over this many rows than with a row for each field.
const ROWS_OF_RECORD = 3;

function markedText(part) {
  const { value, old } = part;
  // A line breaks between items, and not inside one.
  const keep = (item) => html("span", { class: "item" }, item);
  if (isComparable(value, old)) return inline(value, pairedParts(value, old), markedText, keep);
  if (value === old) return textOf(value);
  const { head, went, came, tail } = isLongLeaf(part)
    ? differingWords(textOf(old), textOf(value))
    : { went: old !== undefined && textOf(old), came: value !== undefined && textOf(value) };
  const alone = { class: value === undefined || old === undefined ? "alone" : null };
  return [head, went && html("del", alone, went), went && came && " → ", came && html("ins", alone, came), tail];
}

// The branches that the reader has opened or closed, by path.
const isOpen = new Map();

function isInline(value, columns) {
  if (value === undefined || isLeaf(value) || kindOf(value) === "envelope") return true;
  if (kindOf(value) === "network") return false;
  const isRecord = kindOf(value) === "record" || kindOf(value) === "tuple";
  return textOf(value).length <= columns * (isRecord ? ROWS_OF_RECORD : 1);
}

function titleOf(value) {
  const { kind, name } = shapeOf(value);
  if (kind === "network") return [count(partsOf(value).length, "message"), html("small", {}, name)];
  return name || count(partsOf(value).length, "item");
}

function branch(part, path, columns, remark) {
  const { key, value, old } = part;
  const line = { class: value === old ? "line" : "line changed" };
  const label = key && html("span", { class: "key" }, key);
  if (isInline(value, columns - key.length - 2)) return html("div", line, label, markedText(part), remark);
  const isReplaced = old !== undefined && !isComparable(value, old);
  const parts = isComparable(value, old) ? pairedParts(value, old) : partsOf(value);
  const shown = parts.filter((inner, i) => i < MOST_BRANCHES || inner.value !== inner.old);
  const toggle = (event) => isOpen.set(path, event.target.open);
  return html("details", { open: (isOpen.get(path) ?? true) ? "" : null, toggle },
    html("summary", line, label, isReplaced && [html("del", {}, textOf(old)), " → "], titleOf(value), remark),
    html("div", { class: "branches" },
      shown.map((inner) => branch(inner, `${path}/${inner.key || inner.value}`, columns - 2)),
      shown.length < parts.length && html("small", {}, `and ${parts.length - shown.length} more`)));
}

// The fields that the last step changed, and that a rule which is broken here reads.
function fatalFields(run, changed) {
  const rules = run.breachesAfter(run.at).map(ruleOf).filter(({ kind }) => kind === "safety" || kind === "refines");
  return rules.flatMap(({ reads }) => {
    const read = changed.filter((name) => reads?.includes(name));
    return read.length > 0 ? read : changed;
  });
}

function showState(run) {
  const LETTER_WIDTH = 7.6;
  const columns = Math.floor(($("state").clientWidth - 28) / LETTER_WIDTH);
  const old = fieldsOf(run.stateBefore);
  const fields = fieldsOf(run.state).map(([key, value, isConstant], i) => ({ key, value, old: old[i][1], isConstant }));
  const fatal = fatalFields(run, fields.filter((it) => it.value !== it.old).map((it) => it.key));
  show("state", fields.map((field) =>
    html("div", { class: fatal.includes(field.key) ? "fatal" : null },
      branch(field, field.key, columns, field.isConstant && html("small", {}, "constant")))));
  const marks = [...$("state").querySelectorAll(`${fatal.length > 0 ? ".fatal " : ""}:is(ins, del)`)];
  const rows = marks.filter((mark) => mark.checkVisibility()).map((mark) => mark.closest(".line"));
  reveal($("state"), rows[0], rows.at(-1));
}

