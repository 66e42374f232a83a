// Holds the current run, and connects the buttons, the keys and the address bar to it.

const PLAY_STEP_MS = 650;
const LONGEST_PLAY_MS = 8000;
const MOST_STEPS_ANIMATED = 60;

let run;
let player;
let view = data.view;
const charts = [];

const commands = {
  take: (step) => step.state !== NONE && change(() => run.take(step)),
  rewind: (length) => change(() => run.steps.splice(Math.max(length, 0))),
  start: (state) => change(() => (run = new Run(state))),

  play(bug) {
    const { length } = bug.calls;
    commands.start(bug.start);
    if (length > MOST_STEPS_ANIMATED || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      return change(() => {
        while (run.steps.length < length && run.follow(bug));
      });
    }
    player = setInterval(() => {
      if (!run.follow(bug) || run.steps.length >= length) clearInterval(player);
      refresh();
    }, Math.min(PLAY_STEP_MS, LONGEST_PLAY_MS / length));
  },
};

function change(edit) {
  clearInterval(player);
  $("link-problem").hidden = true;
  edit();
  refresh();
}

const stateBefore = () => run.stateAfter(Math.max(run.steps.length - 1, 0));

function showChart() {
  const { shapes, notes } = data.charts[view];
  const chart = (charts[view] ??= shapes.length > 0 ? new Chart(data.charts[view]) : null);
  if ($("chart").firstChild !== chart?.picture) show("chart", chart?.picture);
  const isOnChart = chart?.light(run.state, stateBefore());
  $("zoom").hidden = !chart?.fit($("chart"), $("zoom").ariaPressed === "true");
  show("chart-notes",
    !isOnChart && html("p", {}, html("b", {}, "The current state is not on this chart.")),
    notes.map((note) => html("p", {}, note)));
  [...$("views").children].forEach((button, i) => (button.ariaPressed = i === view));
}

function showRun() {
  const { breaches } = run;
  const focused = document.activeElement?.dataset?.focus;
  showStatus(run, breaches);
  showActions(run, commands);
  showDisabled(run);
  showStarts(run);
  showPath(run, commands);
  showRules(run, breaches, commands);
  show("state", stateTree(run.state, stateBefore()));
  showChart();
  if (focused) {
    // The button that had the focus has been replaced.
    const buttons = [...document.querySelectorAll("[data-focus]")];
    const heir = buttons.find((button) => button.dataset.focus === focused) ?? $("actions").querySelector("button");
    (heir ?? $("actions-title")).focus({ preventScroll: true });
  }
}

const address = () => `${location.href.split("#")[0]}#${run.link}`;

function refresh() {
  showRun();
  try {
    history.replaceState(null, "", address());
  } catch {
    // A sandboxed frame has no history, and browsers limit how often it changes.
  }
}

function restore() {
  clearInterval(player);
  const restored = Run.restore(new URLSearchParams(location.hash.slice(1)));
  run = restored.run;
  show("link-problem", restored.problem);
  $("link-problem").hidden = !restored.problem;
  showRun();
}

function copies(id, text) {
  const label = $(id).textContent;
  $(id).addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      show(id, "Copied ✓");
      setTimeout(() => show(id, label), 1500);
    } catch {
      prompt("Copy this:", text());
    }
  });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const shortcuts = { u: $("undo"), backspace: $("undo"), r: $("restart"), t: $("theme") };
  const key = event.key.toLowerCase();
  const button = /^[1-9]$/.test(key) ? $("actions").querySelectorAll("button")[key - 1] : shortcuts[key];
  if (button) {
    event.preventDefault();
    button.click();
  }
}

function connect() {
  const pickView = (i) => () => {
    view = i;
    showChart();
  };
  if (data.charts.length > 1) {
    show("views", data.charts.map(({ name }, i) => html("button", { class: "quiet", click: pickView(i) }, name)));
  }
  $("zoom").addEventListener("click", () => {
    $("zoom").ariaPressed = $("zoom").ariaPressed !== "true";
    showChart();
  });
  $("undo").addEventListener("click", () => commands.rewind(run.steps.length - 1));
  $("restart").addEventListener("click", () => commands.rewind(0));
  $("start").addEventListener("change", () => commands.start(Number($("start").value)));
  $("filter").addEventListener("input", () => showActions(run, commands));
  copies("copy-replay", () => run.replayLine);
  copies("copy-link", address);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", restore);
  addEventListener("resize", showChart);
}

document.title = `${data.name} · model explorer`;
show("name", data.name);
show("summary", data.summary);
$("summary").classList.add(data.verdict);
show("report", data.report);
show("cut", data.cut);
$("cut").hidden = !data.cut;
$("theme").addEventListener("click", switchTheme);
if (data.starts.length > 0) {
  connect();
  restore();
} else {
  $("now").hidden = document.querySelector("main").hidden = true;
  $("report").parentElement.open = true;
}
