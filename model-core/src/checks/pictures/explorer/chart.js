// Draws a view's statechart, which dagre lays out, and marks a run on it.

const ruler = document.createElement("canvas").getContext("2d");

// Lines of text, centred on the origin.
function textBlock({ lines, warnings }, size, weight) {
  const rows = [
    ...lines.map((text) => ({ text, size, weight, kind: "words" })),
    ...warnings.map((text) => ({ text, size: 11.5, weight: 600, kind: "warning" })),
  ];
  const family = getComputedStyle(document.body).fontFamily;
  let [width, height] = [0, 0];
  for (const row of rows) {
    ruler.font = `${row.weight} ${row.size}px ${family}`;
    width = Math.max(width, ruler.measureText(row.text).width);
    row.y = height + row.size;
    height += row.size * 1.3;
  }
  const texts = rows.map((row) =>
    svg("text", { class: row.kind, y: row.y - height / 2, "font-size": row.size, "font-weight": row.weight }, row.text));
  return { width, height, texts };
}

const box = (width, height, attributes) =>
  svg("rect", { x: -width / 2, y: -height / 2, width, height, ...attributes });
const at = ({ x, y }) => `translate(${x} ${y})`;

// A curve that leaves the first point, bends at those between, and has a head at the last.
function arrow(points) {
  const [before, tip] = points.slice(-2);
  let path = `M${points[0].x} ${points[0].y}`;
  for (let i = 1; i < points.length - 1; i++) {
    const [last, bend, next] = points.slice(i - 1, i + 2);
    const halfway = (other) => `${(bend.x + other.x) / 2} ${(bend.y + other.y) / 2}`;
    path += `L${halfway(last)}Q${bend.x} ${bend.y} ${halfway(next)}`;
  }
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  path += `L${tip.x - 5 * Math.cos(angle)} ${tip.y - 5 * Math.sin(angle)}`;
  return [
    svg("path", { class: "wire", d: path }),
    svg("path", { class: "head", d: "M0 0L-9 -4.5L-9 4.5Z", transform: `${at(tip)} rotate(${(angle * 180) / Math.PI})` }),
  ];
}

function layOut({ shapes, links }) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ nodesep: 18, edgesep: 22, ranksep: 44, marginx: 14, marginy: 14 });
  const addDot = (id) => graph.setNode(id, { width: 18, height: 18 });
  if (shapes.some((shape) => shape.isStart)) addDot("start");
  shapes.forEach((shape, i) => {
    const { width, height, texts } = textBlock(shape, 15, 600);
    graph.setNode(`s${i}`, { width: Math.max(width + 24, 104), height: height + 22, texts });
    if (shape.isStart) graph.setEdge("start", `s${i}`, {});
    if (shape.isEnd) {
      // An end of its own keeps the arrow short.
      addDot(`end${i}`);
      graph.setEdge(`s${i}`, `end${i}`, {});
    }
  });
  for (const link of links) {
    const { width, height, texts } = textBlock(link, 12, 400);
    graph.setEdge(`s${link.from}`, `s${link.to}`, { width: width + 8, height: height + 4, labelpos: "c", texts, link });
  }
  dagre.layout(graph);
  return graph;
}

class Chart {
  constructor(chart) {
    const graph = layOut(chart);
    this.chart = chart;
    this.shapes = chart.shapes.map((shape, i) => {
      const node = graph.node(`s${i}`);
      return svg("g", { class: `shape ${shape.health}`, transform: at(node) },
        box(node.width, node.height, { class: "halo", rx: 10 }), box(node.width, node.height, { rx: 10 }), node.texts);
    });
    const dots = graph.nodes().filter((id) => !graph.node(id).texts).map((id) =>
      svg("g", { transform: at(graph.node(id)) },
        id === "start" ? svg("circle", { class: "dot", r: 8 })
          : [svg("circle", { class: "ring", r: 8 }), svg("circle", { class: "dot", r: 4.5 })]));
    this.links = graph.edges().map((ends) => {
      const edge = graph.edge(ends);
      return {
        link: edge.link,
        wire: svg("g", { class: "link" }, arrow(edge.points)),
        caption: edge.texts?.length > 0 &&
          svg("g", { class: "caption", transform: at(edge) }, box(edge.width, edge.height, { rx: 4 }), edge.texts),
      };
    });
    const { width, height } = graph.graph();
    this.picture = svg("svg", { width, height },
      this.shapes, dots, this.links.map(({ wire }) => wire), this.links.map(({ caption }) => caption));
  }

  positionOf(state) {
    return this.chart.shapes.findIndex((shape) => shape.key === lookOf(state).labels[this.chart.view]);
  }

  // Lights the current box and the arrow into it, and colours the arrows that the run took before.
  // Returns that box, if the chart has it.
  mark(run) {
    const positions = Array.from({ length: run.at + 1 }, (_, i) => this.positionOf(run.stateAfter(i)));
    const hops = positions.slice(1).map((to, i) => `${positions[i]} ${to}`);
    const walked = new Set(hops);
    this.shapes.forEach((shape, i) => shape.classList.toggle("lit", i === positions.at(-1)));
    for (const { link, wire, caption } of this.links) {
      const hop = `${link?.from} ${link?.to}`;
      wire.classList.toggle("walked", walked.has(hop));
      for (const element of [wire, caption].filter(Boolean)) element.classList.toggle("lit", hop === hops.at(-1));
    }
    return this.shapes[positions.at(-1)];
  }
}

