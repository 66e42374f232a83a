// Uses the explorer as a reader would, and leaves screenshots beside the pages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inFolder, launch } from "./chromium.js";

const browser = await launch();
after(() => browser.close());

const FOUR_STEPS = [
  "you add or tick a todo",
  "the request for change 0 ends: AnswerLost",
  "you press Retry",
  "the request for change 0 ends: Saved",
];

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const RED = "rgb(187, 35, 24)";

// Every test also fails on a console error, or on a request for anything but the page.
function explore(title, name, use, options = {}) {
  test(title, async () => {
    const address = pathToFileURL(inFolder(`${name}.html`)).href;
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      offline: true,
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(60_000);
    await context.clock.install({ time: 0 });
    await context.clock.pauseAt(3_600_000);
    const problems = [];
    context.on("console", (message) => problems.push(message.text()));
    context.on("weberror", (error) => problems.push(error.error().stack));
    context.on("request", (request) => request.url().split("#")[0] !== address && problems.push(request.url()));
    const open = async (link) => {
      const page = await context.newPage();
      await page.goto(link);
      return Object.assign(page, {
        address,
        open,
        text: (selector) => page.locator(selector).textContent(),
        texts: (selector) => page.locator(selector).allTextContents(),
        press: (name) => page.getByRole("button", { name, exact: true }).click(),
        take: (name) => page.locator("#actions").getByRole("button", { name, exact: true }).click(),
        step: () => page.locator("#step").textContent(),
        run: () => page.locator("#path button span:last-child").allTextContents(),
        // Playwright's clock fires the timers, so no test waits for a step to play.
        wait: (steps) => page.clock.runFor(steps * 1200),
        box: (selector) => page.locator(selector).boundingBox(),
        isInSight: async (selector, frame) => {
          const [it, view] = [await page.box(selector), await page.box(frame)];
          return it.y >= view.y && it.y + it.height <= view.y + view.height + 1;
        },
        broken: () => page.texts(".rule.broken .sentence"),
        copied: () => page.evaluate(() => navigator.clipboard.readText()),
        picture: (name) => page.screenshot({ path: inFolder(`${name}.png`) }),
      });
    };
    try {
      await use(await open(address));
    } finally {
      await context.close();
      assert.deepEqual(problems, []);
    }
  });
}

explore("the reader breaks a rule, undoes it, and restores it from the link", "naive", async (page) => {
  assert.deepEqual(await page.texts("#actions button span"), [FOUR_STEPS[0]]);
  assert.match(await page.text("#disabled"), /you press Retryneeds !self\.failed\.is_empty\(\)/);
  for (const step of FOUR_STEPS) {
    assert.deepEqual(await page.broken(), []);
    await page.take(step);
  }
  assert.deepEqual(await page.broken(), ["No change is saved twice"]);
  assert.deepEqual(await page.texts("#state .changed"), ["in_flight{0}", "is_savingtrue → false", "applied[1 → 2, 0, 0]"]);
  assert.deepEqual(await page.texts("#state del"), ["0", "true", "1"]);
  assert.match(await page.text(".box.lit"), /applied\[0\] 1 → 2broken: No change is saved twice$/);
  await page.picture("naive-wide");

  await page.press("Copy replay");
  assert.equal(await page.copied(), 'replay(start, &["change", "deliver(0, AnswerLost)", "retry", "deliver(0, Saved)"])');
  await page.press("Copy link");
  const link = await page.copied();
  assert.equal(link, page.url());

  await page.press("Back");
  assert.deepEqual(await page.broken(), []);
  assert.equal(await page.step(), "Step 3 of 4 you press Retry");

  const restored = await page.open(link);
  assert.deepEqual(await restored.texts("#path button span:last-child"), ["the start", ...FOUR_STEPS]);
  assert.deepEqual(await restored.broken(), ["No change is saved twice"]);
  await page.goto(link);
  await page.locator(".rule.broken").waitFor();
});

explore("a broken rule shows its step, its code and the fatal value", "naive", async (page) => {
  assert.match(await page.text("[data-rule=saved_once]"), /its bug is 4 steps from the start/);
  await page.press("Play the bug: No change is saved twice");
  await page.press("To the end");
  assert.equal(await page.step(), `Step 4 ${FOUR_STEPS[3]}`);
  assert.equal(await page.text("#outcome"), "Broken: No change is saved twice");
  assert.match(await page.text(".rule.broken pre"), /^self\.applied\./);
  const colours = await page.locator("#state ins").evaluateAll((all) => all.map((it) => [it.textContent, getComputedStyle(it).color]));
  assert.deepEqual(colours.filter(([, colour]) => colour === RED).map(([text]) => text), ["2"]);
  assert.equal(colours.length, 2);
  // The shortest bug is another one, which the chart must not show in this one's place.
  assert.deepEqual(await page.texts(".past .box b"), FOUR_STEPS.map((step, i) => `${i + 1}.\u00a0${step}`).slice(1));
});

explore("play can be paused, and moving along the run keeps it", "naive", async (page) => {
  await page.press("Play the bug: No change is saved twice");
  await page.wait(2);
  await page.press("Pause");
  await page.wait(5);
  assert.match(await page.step(), /^Step 2 of 4/);
  const moves = [
    [() => page.press("Forward"), 3], [() => page.press("To the start"), 0], [() => page.keyboard.press("End"), 4],
    [() => page.keyboard.press("ArrowLeft"), 3], [() => page.locator("#path button").nth(1).click(), 1],
    [() => page.take(FOUR_STEPS[1]), 2], [() => page.getByLabel("Timeline").fill("1"), 1],
  ];
  for (const [move, at] of moves) {
    await move();
    assert.equal(await page.text("#path [aria-current] .number"), `${at}`);
    assert.deepEqual(await page.run(), ["the start", ...FOUR_STEPS]);
  }
  assert.match(await (await page.open(page.url())).step(), /^Step 1 of 4/);
  await page.press("Play");
  await page.wait(9);
  assert.match(await page.step(), /^Step 4 /);
  assert.ok(await page.getByRole("button", { name: "Play", exact: true }).isVisible());
});

explore("the browser's Back undoes a step, a move, another branch and a restart", "naive", async (page) => {
  const seen = [];
  const edits = [
    ...FOUR_STEPS.map((step) => () => page.take(step)),
    async () => { for (const _ of [1, 2, 3]) await page.press("Back"); },
    () => page.take("the request for change 0 ends: Saved"),
    () => page.press("Restart"),
  ];
  for (const edit of edits) {
    seen.push([await page.step(), await page.run()]);
    await edit();
  }
  assert.equal(seen.at(-1)[1].length, 3);
  for (const before of seen.toReversed()) {
    await page.goBack();
    assert.deepEqual([await page.step(), await page.run()], before);
  }
  await page.goForward();
  assert.match(await page.step(), /^Step 1 /);
});

explore("a double click takes one step", "commit", async (page) => {
  await page.locator("#actions button").first().dblclick();
  await page.locator(".next .box").first().dblclick();
  assert.deepEqual(await page.run(), ["the start", "prepare(Manager(0))", "prepare(Manager(1))"]);
});

for (const [width, options] of [["wide", {}], ["phone", PHONE]]) {
  explore(`without a view the chart is the neighbourhood, on a ${width} screen`, "commit", async (page) => {
    await page.keyboard.press("1");
    if (width === "phone") await page.press("Diagram");
    assert.equal(await page.text(".box.lit code"), "rm[Manager(0)] Working → Prepared");
    assert.equal(await page.locator(".next .box").count(), 5);
    assert.ok((await page.box(".nearby")).width <= (await page.box("#chart")).width);
    const crossings = await page.evaluate(() => {
      const boxes = [...document.querySelectorAll(".box")];
      const isIn = ({ x, y }) => (it) =>
        x > it.offsetLeft + 1 && x < it.offsetLeft + it.offsetWidth - 1 && y > it.offsetTop + 1 && y < it.offsetTop + it.offsetHeight - 1;
      return [...document.querySelectorAll(".wire")].map((wire) =>
        Array.from({ length: 50 }, (_, i) => wire.getPointAtLength((wire.getTotalLength() * i) / 49)).some((at) => boxes.some(isIn(at))));
    });
    assert.deepEqual(crossings, Array(6).fill(false));
    await page.picture(`commit-${width}`);
  }, options);

  explore(`a liveness loop says why, and goes round again, on a ${width} screen`, "retry", async (page) => {
    await page.press("Play the bug: The bank is asked in the end");
    await page.wait(3);
    assert.match(await page.text("#outcome"), /^Broken: The bank is asked in the end\. The run loops forever/);
    assert.deepEqual(await page.texts("#sequence .looping .number"), ["2", "3"]);
    assert.equal(await page.text(".message.lost"), '"charge" is lost');
    assert.equal(await page.locator("#marks .loop").count(), 1);
    await page.picture(`retry-${width}`);
    await page.locator("#outcome button").click();
    assert.ok(await page.locator(".rule.broken").getByText("make read strong instead of weak").isVisible());
    await page.press("Forward");
    assert.equal(await page.step(), "Step 4 the shop asks");
    assert.deepEqual(await page.broken(), ["The bank is asked in the end"]);
  }, options);
}

explore("the chart zooms and pans, and a drag takes no step", "dial", async (page) => {
  await page.press("Nearby states");
  const width = async () => Math.round((await page.box(".box.lit")).width);
  const natural = await width();
  await page.press("Zoom in");
  assert.ok(Math.abs((await width()) - natural * 1.25) <= 1);
  const { x, y } = await page.box(".next .box >> nth=4");
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 20, y - 100, { steps: 3 });
  await page.mouse.up();
  assert.equal(Math.round((await page.box(".next .box >> nth=4")).y), Math.round(y - 120));
  assert.deepEqual(await page.run(), ["the start"]);
  await page.press("Fit");
  assert.ok(Math.abs((await width()) - natural / 2) <= 1, "it shrinks no further than can be read");
  await page.mouse.move(x + 20, y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.locator('.nearby:not([style*="scale(0.5)"])').waitFor();
  assert.ok((await width()) > natural * 0.6);
});

explore("the sequence diagram has the arrows of the Mermaid one", "election", async (page) => {
  await page.press("Play the bug: There is at most one leader");
  await page.press("To the end");
  const arrows = await page.locator(".message").evaluateAll((all) => all.map((it) => [it.lastChild.ariaLabel, it.textContent]));
  const letters = (text) => text.replace(/<br>|^\d+\. |[ ()]/g, "");
  const expected = [...readFileSync(inFolder("election.mmd"), "utf8").matchAll(/n(\d)-[->x)]+n(\d): (.*)/g)];
  assert.equal(expected.length, 6);
  assert.deepEqual(arrows.map(([ends, words]) => [ends, letters(words)]),
    expected.map(([, from, to, words]) => [`from node ${from} to node ${to}`, letters(words)]));
  assert.equal(await page.text("#state div.changed:has(> del)"), "1 → 2: Vote { term: 1 }");
  // docs/explorer.png is made from this picture.
  await page.picture("election-wide");
  await page.locator("#sequence li button").nth(5).click();
  assert.equal(await page.step(), "Step 5 of 7 the middle node restarts");
}, { viewport: { width: 1340, height: 830 } });

explore("a repeating network's message is drawn each time that it arrives", "repeating", async (page) => {
  await page.take("node 0 times out");
  for (const _ of [1, 2]) await page.take("0 → 1: RequestVote { term: 1, last_index: 0, last_term: 0 } arrives");
  assert.equal(await page.locator(".message.received").count(), 2);
  assert.equal(await page.text("#outcome"), "nothing else changes");
});

explore("on a phone each step shows on screen, and nothing moves", "election", async (page) => {
  await page.getByRole("button", { name: /^Play the bug/ }).tap();
  const places = () => Promise.all(["#status", "#panels", "main", "#play"].map(page.box));
  const before = await places();
  for (let at = 1; at <= 7; at++) {
    await page.wait(1);
    assert.equal(await page.text("#sequence [aria-current] .number"), `${at}`);
    assert.ok(await page.isInSight("#sequence [aria-current]", "#sequence"));
    assert.deepEqual(await places(), before);
  }
  assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]), [375, 700]);
  await page.picture("election-phone");
}, PHONE);

explore("the state scrolls to its change", "election", async (page) => {
  await page.take("node 2 times out");
  await page.take("node 0 times out");
  await page.take("2 → 1: RequestVote { term: 1, last_index: 0, last_term: 0 } is lost");
  assert.ok(await page.isInSight("#state del", "#state"));
  assert.ok(await page.locator("#state").evaluate((state) => state.scrollTop > 0));
}, { viewport: { width: 1100, height: 500 } });

explore("a link that no longer fits goes as far as it can, and says so", "naive", async (page) => {
  const stale = await page.open(`${page.address}#v=1&do=change&do=retry`);
  assert.match(await stale.text("#link-problem"), /Step 2 of the link, “retry”, cannot be taken/);
  assert.match(await stale.step(), /^Step 1/);
  for (const damaged of ["v=9", "start=7", "start=length", "bug=nope", "do=%E0%A4%A"]) {
    await stale.goto(`${page.address}#${damaged}`);
    await stale.reload();
    assert.ok(await stale.locator("#link-problem").isVisible(), damaged);
  }
});

explore("one click plays each counterexample, on a narrow dark screen", "naive", async (page) => {
  for (const rule of ["The spinner is honest", "Changes arrive in order", "No change is saved twice"]) {
    await page.press("Rules");
    await page.press(`Play the bug: ${rule}`);
    assert.ok((await page.broken()).includes(rule));
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.picture("naive-narrow");
}, { viewport: { width: 375, height: 740 }, colorScheme: "dark", reducedMotion: "reduce" });

explore("the keyboard is enough, and the chart follows", "queued", async (page) => {
  const lit = () => page.text(".shape.lit");
  assert.equal(await lit(), "saved");
  await page.keyboard.press("1");
  assert.equal(await lit(), "sending");
  await page.getByRole("button", { name: "the request ends: AnswerLost" }).focus();
  await page.keyboard.press("Enter");
  assert.equal(await lit(), "failed");
  assert.equal(await page.locator(".link.walked").count(), 2);
  assert.equal(await page.locator("#actions button:focus").count(), 1);
  await page.picture("queued-light");

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.keyboard.press("t");
  assert.notEqual(await background(), light);
  await page.picture("queued-dark");
  await page.keyboard.press("u");
  assert.equal(await lit(), "sending");
  await page.keyboard.press("r");
  assert.equal(await lit(), "saved");
});

explore("a liveness loop plays step by step", "draft", async (page) => {
  await page.press("Play the bug: It is sent in the end");
  await page.wait(2);
  assert.deepEqual(await page.broken(), []);
  await page.wait(1);
  assert.deepEqual(await page.texts("#path .looping"), ["↻ and then, again and again:", "2you reconsider", "3you reconsider"]);
  await page.picture("draft");
  await page.take("you reconsider");
  assert.deepEqual(await page.broken(), ["It is sent in the end"]);
  await page.take("you send it");
  assert.deepEqual(await page.broken(), []);
  assert.match(await page.text("#actions"), /reached its end/);
});

explore("step rules, reachable rules and views", "oven", async (page) => {
  await page.take("you turn it up by 2");
  assert.deepEqual(await page.broken(), ["It starts gently"]);
  assert.equal(await page.text("[data-rule=warm] .faint"), "reached here");
  await page.picture("oven");
  await page.take("you turn it up by 1");
  assert.deepEqual(await page.broken(), []);
  assert.doesNotMatch(await page.text("#chart-panel"), /▶/);
  await page.press("is_lit");
  assert.match(await page.text(".shape.lit"), /^true/);
});

explore("many actions are filtered, and a refinement is a rule", "dial", async (page) => {
  assert.match(await page.text("#actions"), /Filter to see 20 more actions/);
  await page.picture("dial");
  await page.getByLabel("Filter the actions").pressSequentially("120");
  await page.take("you dial 120");
  assert.deepEqual(await page.broken(), ["It heats like an oven"]);
  assert.match(await page.text("#disabled"), /and 116 othersneeds self.number == 0/);
});

explore("a large value is a tree", "crew", async (page) => {
  await page.take("worker Id(1) gets on");
  assert.deepEqual(await page.texts("#state ins"), ["Busy(7, 'x')", "true"]);
  await page.take("worker Id(1) gets on");
  assert.ok(await page.locator("#state details .branches").getByText('"second result"').isVisible());
  await page.picture("crew");
});

explore("a panic ends the run, from any start", "fuse", async (page) => {
  await page.getByLabel("Initial state").selectOption({ label: "Start with left = 1" });
  await page.take("burn");
  assert.equal(await page.text("#outcome"), "returns 0; left 1 → 0");
  await page.take("burn");
  const restored = await page.open(page.url());
  assert.match(await restored.text(".rule.broken"), /panics: the fuse is gone/);
  assert.match(await restored.text("#actions"), /the run ends here/);
});

explore("a bound is named where it stops the run", "bounded", async (page) => {
  await page.take("tick");
  await page.take("tick");
  assert.match(await page.text("#actions"), /out of bounds \(the count is small\)/);
});

explore("a step past the cut says so", "shallow", async (page) => {
  await page.take("tick");
  assert.match(await page.text("#actions [aria-disabled=true]"), /cut here, by the limit of 1 step \(max_depth\)/);
  await page.keyboard.press("1");
  assert.match(await page.step(), /^Step 1/);
});

explore("a page with no state shows the report", "empty", async (page) => {
  assert.ok(await page.locator("#report").isVisible());
});

explore("a full page holds the path to a bug beyond its cut", "grid", async (page) => {
  assert.match(await page.text("#cut"), /limit of 50,000 states in a page.*50,000 states nearest the start, up to depth 341/);
  await page.press("Play the bug: The model never gets stuck");
  assert.ok(page.url().length < page.address.length + 40);
  const restored = await page.open(page.url());
  assert.equal(await restored.step(), "Step 498 north");
  assert.deepEqual(await restored.broken(), ["The model never gets stuck"]);
  await restored.picture("grid");
});

explore("the model's text stays text", "awkward", async (page) => {
  const texts = JSON.parse(readFileSync(inFolder("awkward.json")));
  assert.equal(await page.text("[data-rule=early] .sentence"), '規則: "never" --> </script>');
  for (const text of texts) {
    assert.deepEqual((await page.texts(".shape.lit .words")).join("\n"), text);
    await page.keyboard.press("1");
  }
  const restored = await page.open(page.url());
  assert.ok((await restored.texts("#path span")).includes('go: "on" --> </script> "<b>bold</b> &amp; &lt;"'));
  assert.match(await restored.step(), new RegExp(`^Step ${texts.length - 1} `));
});
