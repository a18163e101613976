// The live view in Chromium, on each sample.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { launchBrowser, openSample, samples } from "./live.mjs";

const markup = `<img src=x onerror="window.hacked=1">`;
let browser;

before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

for (const sample of samples) {
  test(sample, async (context) => {
    const { folder, xamine, page, faults } = await openSample(browser, sample, context);
    const file = (name) => `samples/${sample}/${name}.${sample.endsWith("Wpf") ? "xaml" : "axaml"}`;
    const lineOf = (name, text) => readFileSync(join(folder, file(name)), "utf8").split("\n").findIndex((line) => line.includes(text)) + 1;
    const shows = (place, text) => page.locator(place, { hasText: text }).first().waitFor();
    const pointIn = async (selector, across = 0.5, down = 0.5) => {
      const { bounds, window } = await xamine("inspect", selector);
      const { bounds: whole } = await xamine("screenshot", "--no-save", "--window", window);
      const shown = await page.locator("figure:not(.blocked) img").boundingBox();
      const scale = shown.width / whole.width;
      return [shown.x + (bounds.x + bounds.width * across - whole.x) * scale, shown.y + (bounds.y + bounds.height * down - whole.y) * scale];
    };
    const click = async (selector) => page.mouse.click(...(await pointIn(selector)));

    await context.test("a demonstration is recorded, and replays", async () => {
      await page.getByRole("button", { name: "Use app" }).click();
      await click("#search");
      await page.getByLabel("The field's new value").pressSequentially("lamp");
      await page.keyboard.press("Enter");
      await shows("#activity", "filled TextBox #search");
      await click("#orders ListBoxItem:nth(1)");
      await shows("#activity", "clicked ListBoxItem");
      await click("#delete");
      await page.locator("figure.blocked").waitFor();
      await page.keyboard.press("Escape");
      await page.locator("figure.blocked").waitFor({ state: "detached" });
      await shows("#activity", "pressed keys");
      await page.keyboard.press("Shift+Escape");

      await xamine("record", "--out", "demo.yaml");
      const yaml = readFileSync(join(folder, "demo.yaml"), "utf8");
      assert.match(yaml, /fill #search lamp.*click .*click #delete.*press Escape/s);
      assert.doesNotMatch(yaml, /--at|\be\d+\b/);
      assert.equal((await xamine("run", "demo.yaml")).status, "passed");
    });

    await context.test("an element in the picture has its winning style and line", async () => {
      await page.mouse.move(...(await pointIn("#delete")));
      await shows(".tip", "Button#delete");
      await click("#delete");
      await shows("#source .location", `${file("Views/MainWindow")}:${lineOf("Views/MainWindow", '"delete"')}`);
      await shows("#source .current", 'x:Name="delete"');
      await shows('[role="treeitem"][aria-selected="true"]', "#delete");
      await shows("#bindings", "DeleteCommand");
      await page.getByRole("button", { name: "Foreground" }).click();
      await shows(".contender.wins .location", `${file("Styles/Buttons")}:`);
      await shows(".contender.wins .excerpt", "{DynamicResource Danger}");
    });

    await context.test("picked returns a note on an element, and one on a region", async () => {
      const waiting = xamine("picked", "--wait");
      await page.keyboard.press("n");
      await page.keyboard.type("too cramped\n");
      const [{ text, elements, crop }] = (await waiting).notes;
      const { ref } = await xamine("inspect", "#delete");
      assert.deepEqual([text, elements[0].ref, elements[0].selector], ["too cramped", ref, "#delete"]);
      assert.deepEqual([elements[0].source.file, elements[0].source.line], [file("Views/MainWindow"), lineOf("Views/MainWindow", '"delete"')]);
      assert.equal(readFileSync(crop).toString("latin1", 1, 4), "PNG");
      await shows("#notes .badge", "read");

      await page.mouse.move(...(await pointIn("#delete", -0.1, -0.2)));
      await page.mouse.down();
      await page.mouse.move(...(await pointIn("#save", 1.1, 1.2)), { steps: 3 });
      await page.mouse.up();
      await page.keyboard.type(`${markup}\n`);
      const { notes } = await xamine("picked", "--wait");
      assert.deepEqual(notes.map((note) => [note.text, note.elements.map((element) => element.selector)]), [[markup, ["#delete", "#save"]]]);
      await shows("#notes", markup);
    });

    await context.test("an agent's actions, problems and a reload arrive", async () => {
      await page.getByRole("tab", { name: "Activity" }).click();
      await xamine("click", "#express");
      await shows("#activity", /agent.*clicked CheckBox #express/s);
      await xamine("fill", "#customer", markup);
      await shows("#tree", "<img src=x");
      const picture = await page.locator("#stage img").getAttribute("src");
      const view = join(folder, file("Views/MainWindow"));
      writeFileSync(view, readFileSync(view, "utf8").replace('Content="Delete"', 'Content="Discard"'));
      await xamine("reload", "--no-restart");
      await shows("#activity", "reloaded");
      await shows("#tree", '#delete "Discard"');
      await page.waitForFunction((old) => document.querySelector("#stage img").src !== old, picture);
      await page.getByRole("tab", { name: "Problems" }).click();
      await shows("#problems", "Did you mean 'Total'?");
    });

    await context.test("the keyboard finds an element, and an edit becomes a patch", async () => {
      await page.keyboard.press("/");
      await page.keyboard.type("#save\n");
      await shows("#summary", "Button #save");
      await page.locator("#tree").press("ArrowUp");
      await shows("#summary", "Button #delete");
      await page.getByLabel("Padding", { exact: true }).fill("30,4");
      await page.keyboard.press("Enter");
      await shows("#changes .added", 'Padding="30,4"');
      assert.match((await xamine("inspect", "#delete", "--filter", "Padding")).properties.items[0].value, /^30,4/);
      await page.getByRole("button", { name: "Undo" }).click();
      await page.locator("#changes:empty").waitFor();
    });

    assert.equal(await page.evaluate(() => window.hacked), undefined);
    assert.deepEqual(faults, []);
  });
}
