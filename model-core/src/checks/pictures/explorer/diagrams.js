// The middle panel: the sequence diagram, each view's chart, the states nearby, or the report.

const viewport = new Viewport($("chart"));

function showViewChart(chart, run) {
  chart.drawn ??= new Chart(chart);
  const lit = chart.drawn.mark(run);
  show("chart-notes",
    !lit && html("p", {}, html("b", {}, "The current state is not on this chart.")),
    chart.notes.map((note) => html("p", {}, note)));
  viewport.show(chart.drawn.picture, true);
  if (lit) viewport.bringIntoSight(lit);
}

function showNearby(run, commands) {
  const SCROLLBAR = 12;
  const { picture, arrange, current } = nearby(run, $("chart").offsetWidth - SCROLLBAR, commands);
  viewport.show(picture, false);
  arrange();
  // Its size may have changed.
  viewport.show(picture, false);
  $("chart").scrollTo(0, 0);
  viewport.bringIntoSight(current);
}

const diagrams = [
  allLanes.length > 0 && { name: "Sequence", frame: "sequence", draw: showSequence },
  ...data.charts.map((chart) =>
    chart.shapes.length > 0 && { name: chart.name, view: chart.view, frame: "canvas", draw: (run) => showViewChart(chart, run) }),
  { name: "Nearby states", frame: "canvas", draw: showNearby },
  { name: "Report", frame: "report", draw() {} },
].filter(Boolean);

// A view other than the first was asked for by name.
let diagram = (data.view > 0 && diagrams.find(({ view }) => view === data.view)) || diagrams[0];

function showDiagram(run, commands) {
  for (const frame of ["sequence", "canvas", "report"]) $(frame).hidden = frame !== diagram.frame;
  [...$("views").children].forEach((button, i) => (button.ariaPressed = diagrams[i] === diagram));
  show("chart-notes");
  if (isShown($("chart-panel"))) diagram.draw(run, commands);
}

function connectDiagrams(redraw) {
  const pick = (picked) => () => {
    [diagram, viewport.chosen] = [picked, null];
    redraw();
  };
  show("views", diagrams.map((it) => html("button", { class: "quiet", click: pick(it) }, it.name)));
  $("zoom-in").addEventListener("click", () => viewport.zoomBy(ZOOM_STEP));
  $("zoom-out").addEventListener("click", () => viewport.zoomBy(1 / ZOOM_STEP));
  $("zoom-fit").addEventListener("click", () => viewport.fit());
}

