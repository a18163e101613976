// How long a change in each sample takes to be painted on the live page, and how the outline copes with many rows.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { launchBrowser, openSample, samples } from "./live.mjs";

const WARM_UP_RUNS = 20;
const TIMED_RUNS = 21;
/** The view slows down for an app that changes without a pause, which is not what is measured. */
const PAUSE_MS = 700;
const IDLE_MS = 3000;
const MANY_ROWS = 100_000;

async function median(measure) {
  const times = [];
  for (let run = 0; run < WARM_UP_RUNS + TIMED_RUNS; run++) times.push(await measure(run));
  return times.slice(WARM_UP_RUNS).sort((a, b) => a - b)[TIMED_RUNS >> 1];
}

const browser = await launchBrowser();
for (const sample of samples) {
  const endings = [];
  const { folder, run, page } = await openSample(browser, sample, { after: (end) => endings.push(end) }, { XAMINE_LOG: "trace" });
  const log = () => readFileSync(join(folder, "sessions/_log/xamine.log"), "utf8").trim().split("\n");
  try {
    const latency = await median(async (number) => {
      await page.waitForTimeout(PAUSE_MS);
      await page.evaluate(() => {
        const image = document.querySelector("#stage img");
        window.painted = new Promise((done) => (image.onload = () => image.decode().then(() => requestAnimationFrame(() => done(Date.now())))));
      });
      await run("set", "#search", "Opacity", number % 2 ? "1" : "0.2");
      // The log has the time at which the probe answered, and how long it took. The change came after their difference.
      const entry = log().findLast((line) => line.includes(" Set ok "));
      const asked = Date.parse(entry.split(" ")[0]) - Number(entry.match(/([\d.]+) ms/)[1]);
      return (await page.evaluate(() => window.painted)) - asked;
    });
    await page.waitForTimeout(IDLE_MS);
    const logged = log().length;
    await page.waitForTimeout(IDLE_MS);
    const idleRequests = log().length - logged;
    const screenshot = await median(async () => {
      const started = performance.now();
      await run("screenshot", "--out", "shot.png");
      return performance.now() - started;
    });
    const ratio = (latency / screenshot).toFixed(1);
    console.log(`${sample}: a change is on the page in ${latency.toFixed(0)} ms, ${ratio} times a screenshot's ${screenshot.toFixed(0)}; the goal is 3`);
    console.log(`  an idle page causes ${idleRequests} requests in ${IDLE_MS} ms`);

    const [load, step] = await page.evaluate(async (count) => {
      const { spliceRows, reveal } = await import("/tree.js");
      const timed = (work) => {
        const started = performance.now();
        work();
        document.body.getBoundingClientRect();
        return performance.now() - started;
      };
      const rows = Array.from({ length: count }, (_, row) => [`e${row}`, Math.min(row, 1 + (row % 4)), `TextBlock "Row ${row}" e${row}`]);
      return [timed(() => spliceRows({ head: 0, rows, tail: 0 })), timed(() => reveal([`e${count - 1}`]))];
    }, MANY_ROWS);
    console.log(`  an outline of ${MANY_ROWS} rows is shown in ${load.toFixed(0)} ms, and its last row in ${step.toFixed(0)}`);
  } finally {
    await page.close();
    for (const end of endings) await end();
  }
}
await browser.close();
