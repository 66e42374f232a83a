// Builds the page's elements. The model's text only ever becomes text nodes and attribute values.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(id, ...children) {
  $(id).replaceChildren();
  fill($(id), {}, children);
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

const classes = (...names) => names.filter(Boolean).join(" ");
const isShown = (element) => element.offsetParent !== null;

// Scrolls `frame` alone, and no further than it must, to show from `first` down to `last`.
function reveal(frame, first, last = first) {
  if (!first) return;
  const [view, from, to] = [frame, first, last].map((element) => element.getBoundingClientRect());
  const top = view.top + (parseFloat(getComputedStyle(frame).scrollPaddingTop) || 0);
  const margin = Math.max(0, Math.min(48, (view.bottom - top - (to.bottom - from.top)) / 2));
  frame.scrollTop += Math.min(from.top - top - margin, Math.max(0, to.bottom - view.bottom + margin));
}

