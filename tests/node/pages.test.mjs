// The pages that Xamine writes, opened from their files in Chromium, with no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchBrowser, root } from "./live.mjs";

const markup = `</script><img src=x onerror="window.hacked=1"><b>bold</b> & 'so'`;
const folder = mkdtempSync(join(tmpdir(), "xamine-pages-"));
const env = { ...process.env, XAMINE_SESSION_DIR: join(folder, "sessions"), XAMINE_SESSION: "" };
const xamine = (...words) => JSON.parse(execFileSync(process.env.XAMINE, ["--json", "--timeout", "600", ...words], { cwd: root, env })).value;
let browser;

before(async () => {
  browser = await launchBrowser();
  xamine("launch", "samples/Orders.Avalonia", "--enable-mutation");
  xamine("set", "#save", "Background", "Red");
  xamine("reset", "c1");
  xamine("set", "#message", "Text", markup, "--evidence", join(folder, "evidence"));
  xamine("changes", "--out", join(folder, "review.html"));
  const steps = ["click #express", { id: markup, action: "fill", selector: "#customer", text: markup }];
  writeFileSync(join(folder, "flow.json"), JSON.stringify({ outputDirectory: "run", steps }));
  xamine("run", join(folder, "flow.json"));

  const view = ["samples/Orders.Avalonia/Views/OrderView.axaml", "--data", join(folder, "order.json")];
  writeFileSync(view[2], JSON.stringify({ saved: { customer: "Ada" } }));
  xamine("preview", ...view, "--size", "300x360,200x360", "--title", markup, "--viewer", join(folder, "viewer.html"));
  xamine("baseline", "create", join(folder, "set.json"), "--view", ...view);
  writeFileSync(view[2], JSON.stringify({ saved: { customer: markup } }));
  assert.throws(() => xamine("baseline", "check", join(folder, "set.json"), "--report-pack", join(folder, "pack")));
});

after(async () => {
  await browser?.close();
  xamine("close", "--all");
  rmSync(folder, { recursive: true });
});

async function withPage(name, use) {
  const page = await browser.newPage({ offline: true });
  const address = pathToFileURL(join(folder, name)).href;
  const faults = [];
  page.on("request", (request) => request.url() === address || request.url().startsWith("data:") || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(address);
  await use(page);
  assert.deepEqual(faults, []);
  assert.equal(await page.locator("b, img[src=x]").count(), 0);
  assert.equal(await page.evaluate(() => window.hacked), undefined);
}

test("a click on the evidence shows the element and its source", () =>
  withPage("evidence/index.html", async (page) => {
    assert.deepEqual(await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth)), [900, 900, 900]);
    const { elements } = JSON.parse(readFileSync(join(folder, "evidence/after.json")));
    const click = async (picture, name) => {
      const { x, y, height } = elements.find((element) => element.name === name).bounds;
      const image = page.getByAltText(picture);
      const scale = (await image.boundingBox()).width / 900;
      await image.click({ position: { x: (x + 8) * scale, y: (y + height / 2) * scale } });
      return page.locator("#details").textContent();
    };
    assert.match(await click("Before", "message"), /TextBlock #message "Ready" .*\nsource: .*MainWindow.axaml:41\n/);
    assert.ok((await click("After", "message")).includes("<b>bold</b>"));
    assert.match(await click("Difference", "save"), /Button #save .*\nsource: .*MainWindow.axaml:35\n(.*\n)*Command: \{Binding SaveCommand\}/);
    assert.match(await click("Difference", "save"), /^Border /);
    assert.ok((await page.locator("h1").textContent()).includes("</script><img"));
  }));

test("the review lists each change, and the diff", () =>
  withPage("review.html", async (page) => {
    assert.match(await page.locator("tr[data-status=reset]").textContent(), /c1.*Button #save.*Background/s);
    assert.ok((await page.locator("tr[data-status=active]").textContent()).includes("<b>bold</b>"));
    assert.match(await page.locator(".removed").textContent(), /<TextBlock x:Name="message".*\{Binding Message\}/);
    assert.match(await page.locator(".added").textContent(), /Text="&lt;\/script&gt;/);
  }));

test("the trace has each step with its picture", () =>
  withPage("run/trace.html", async (page) => {
    const text = await page.locator("body").textContent();
    assert.ok(text.includes("unchecked -> checked") && text.includes("<b>bold</b>"));
    await page.waitForFunction(() => [...document.images].some((image) => image.naturalWidth === 900));
  }));

test("the viewer steps through its pictures", () =>
  withPage("viewer.html", async (page) => {
    const shown = () => page.locator("img:visible").evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.deepEqual(await shown(), [300]);
    await page.getByLabel("Picture").fill("1");
    assert.deepEqual(await shown(), [200]);
    await page.getByLabel("All at once").check();
    assert.deepEqual(await shown(), [300, 200]);
  }));

test("the slider of a baseline report uncovers the current picture", () =>
  withPage("pack/baseline-report.html", async (page) => {
    assert.match(await page.locator("section pre").textContent(), /TextBox #customer value "Ada" -> .*<b>bold.*OrderView.axaml:10/);
    await page.getByRole("slider").fill("20");
    assert.match(await page.getByAltText("Baseline").evaluate((image) => getComputedStyle(image).clipPath), /80%/);
  }));
