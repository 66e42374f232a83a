// Has each version of Mermaid parse and draw each chart, and reads the text back from the drawing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { inFolder, launch } from "./chromium.js";

const browser = await launch();
after(() => browser.close());

const withoutSpaces = (text) => text.replace(/[\s\u2060]/g, "");
const charts = JSON.parse(readFileSync(inFolder("charts.json")));
const versions = await Promise.all(["mermaid", "mermaid-11"].map(async (version) => {
  const page = await browser.newPage({ offline: true });
  const script = new URL(`node_modules/${version}/dist/mermaid.min.js`, import.meta.url);
  await page.addScriptTag({ path: fileURLToPath(script) });
  return [version, page];
}));

for (const [version, page] of versions) {
  test(`${version} refuses what is not Mermaid`, async () => {
    await assert.rejects(page.evaluate(() => mermaid.parse("stateDiagram-v2\n a --> --> b")));
  });

  for (const [name, chart, expected] of charts) {
    test(`${version} draws ${name}`, async () => {
      const drawn = await page.evaluate(async ([name, chart]) => {
        await mermaid.parse(chart);
        document.body.innerHTML = (await mermaid.render(name, chart)).svg;
        const copy = document.body.cloneNode(true);
        copy.querySelectorAll("style").forEach((style) => style.remove());
        return copy.textContent;
      }, [name, chart]);
      await page.screenshot({ path: inFolder(`${version}-${name}.png`), fullPage: name !== "long" });
      assert.deepEqual(expected.filter((text) => !withoutSpaces(drawn).includes(withoutSpaces(text))), []);
      assert.doesNotMatch(drawn, /Unsupported markdown|<br>/);
    });
  }
}
