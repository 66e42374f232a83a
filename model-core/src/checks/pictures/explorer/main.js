// Holds the current run, and connects the buttons, the keys and the browser's history to it.

const PLAY_STEP_MS = 1200;
const MOST_STEPS_ANIMATED = 60;
const DOUBLE_TAP_MS = 350;

let run;
let player = null;
// Moves along the run that follow one another are one entry in the browser's history.
let isMoving = false;
let lastTap = -Infinity;

const commands = {
  // The second click of a double click would land on whichever step has taken the first one's place.
  take(step, event) {
    const isTap = event.pointerType === "touch";
    if (event.detail > 1 || (isTap && event.timeStamp - lastTap < DOUBLE_TAP_MS) || step.state === NONE) return;
    if (isTap) lastTap = event.timeStamp;
    change(() => run.take(step));
  },
  start: (state) => change(() => (run = new Run(state))),
  goTo: (at) => move(() => run.goTo(at)),

  play(bug) {
    const isAnimated = bug.calls.length <= MOST_STEPS_ANIMATED && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    pickPanel("chart-panel");
    change(() => {
      run = Run.of(bug);
      if (isAnimated) run.goTo(0);
    });
    isMoving = true;
    if (run.at < run.steps.length) resume();
  },

  showWhy() {
    pickPanel("rules-panel");
    showRun();
  },
};

function pause() {
  clearInterval(player);
  player = null;
}

function resume() {
  player = setInterval(() => {
    run.goForward();
    if (run.at === run.steps.length) pause();
    refresh(true);
  }, PLAY_STEP_MS);
  showControls(run, true);
}

function playOrPause() {
  if (player !== null) {
    pause();
    showControls(run, false);
  } else if (run.steps.length === 0) {
    commands.play(bugs[0].bug);
  } else {
    if (!run.canGoForward) commands.goTo(0);
    else move(() => run.goForward());
    if (run.at < run.steps.length) resume();
  }
}

function change(edit, isMove = false) {
  pause();
  $("link-problem").hidden = true;
  edit();
  refresh(isMove);
}

const move = (edit) => change(edit, true);

function pickPanel(id) {
  for (const button of $("panels").children) {
    button.ariaPressed = button.dataset.panel === id;
    $(button.dataset.panel).classList.toggle("picked", button.dataset.panel === id);
  }
}

function showRun() {
  const breaches = run.allBreachesAfter(run.at);
  const focused = document.activeElement?.dataset?.focus;
  showStatus(run, breaches, commands);
  showControls(run, player !== null);
  showActions(run, commands);
  showDisabled(run);
  showStarts(run);
  showPath(run, commands);
  showRules(run, breaches, commands);
  showState(run);
  showDiagram(run, commands);
  if (focused) {
    // The button that had the focus has been replaced.
    const buttons = [...document.querySelectorAll("[data-focus]")];
    const heir = buttons.find((button) => button.dataset.focus === focused) ?? $("actions").querySelector("button");
    (heir ?? $("actions-title")).focus({ preventScroll: true });
  }
}

const address = () => `${location.href.split("#")[0]}#${run.link}`;

function refresh(isMove) {
  showRun();
  const link = address();
  if (link === location.href) return;
  try {
    history[isMove && isMoving ? "replaceState" : "pushState"](null, "", link);
  } catch {
    // A sandboxed frame has no history, and browsers limit how often it changes.
  }
  isMoving = isMove;
}

function restore() {
  pause();
  const restored = Run.restore(new URLSearchParams(location.hash.slice(1)));
  [run, isMoving] = [restored.run, false];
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
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, [type=search]")) return;
  const key = event.key.toLowerCase();
  // These scroll or slide what has the focus.
  if (/^(arrow|home|end)/.test(key) && event.target.matches("#timeline, #chart, #report")) return;
  const shortcuts = {
    arrowleft: "back", u: "back", backspace: "back", arrowright: "forward", home: "first", end: "last",
    p: "play", r: "restart", t: "theme",
  };
  const button = /^[1-9]$/.test(key) ? $("actions").querySelectorAll("button")[key - 1] : $(shortcuts[key]);
  if (button) {
    event.preventDefault();
    button.click();
  }
}

function connect() {
  const controls = {
    first: () => commands.goTo(0),
    back: () => commands.goTo(run.at - 1),
    play: playOrPause,
    forward: () => move(() => run.goForward()),
    last: () => commands.goTo(run.steps.length),
    restart: () => commands.start(run.start),
  };
  for (const [id, command] of Object.entries(controls)) {
    $(id).addEventListener("click", () => $(id).ariaDisabled !== "true" && command());
  }
  for (const button of $("panels").children) {
    button.addEventListener("click", () => {
      pickPanel(button.dataset.panel);
      showRun();
    });
  }
  connectDiagrams(() => showDiagram(run, commands));
  $("timeline").addEventListener("input", () => commands.goTo(Number($("timeline").value)));
  $("start").addEventListener("change", () => commands.start(Number($("start").value)));
  $("filter").addEventListener("input", () => showActions(run, commands));
  copies("copy-replay", () => run.replayLine);
  copies("copy-link", address);
  addEventListener("keydown", onKey);
  addEventListener("popstate", restore);
  addEventListener("resize", showRun);
}

document.title = `${data.name} · model explorer`;
show("name", data.name);
show("summary", data.summary);
$("summary").classList.add(data.verdict);
show("report", data.report);
if (data.cut) {
  $("cut").hidden = false;
  $("cut").firstChild.append(`This page was cut by ${data.cut.limit}.`);
  $("cut").lastChild.append(data.cut.details);
}
$("theme").addEventListener("click", switchTheme);
if (data.starts.length > 0) {
  connect();
  pickPanel(location.hash.length > 1 ? "chart-panel" : bugs.length > 0 ? "rules-panel" : "actions-panel");
  restore();
} else {
  document.body.className = "empty";
  pickPanel("chart-panel");
}
