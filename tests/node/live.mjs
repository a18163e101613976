// A copy of a sample that runs under Xamine, with its live view open in Chromium.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const samples = process.platform === "darwin" ? ["Orders.Avalonia"] : ["Orders.Avalonia", "Orders.Wpf"];

export function launchBrowser() {
  const installed = process.env.PATH.split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
  return chromium.launch(installed ? { executablePath: installed } : { channel: "chrome" });
}

export async function openSample(browser, sample, context, variables = {}) {
  const folder = mkdtempSync(join(tmpdir(), "xamine-view-"));
  for (const part of [`samples/${sample}`, "samples/Orders.ViewModels", "Directory.Build.props", "Directory.Packages.props"]) {
    cpSync(join(root, part), join(folder, part), { recursive: true, filter: (path) => !["bin", "obj"].includes(basename(path)) });
  }
  const env = { ...process.env, XAMINE_SESSION_DIR: join(folder, "sessions"), XAMINE_SESSION: "", ...variables };
  const run = (...words) => promisify(execFile)(process.env.XAMINE, words, { cwd: folder, env });
  const xamine = async (...words) => {
    const { stdout } = await run("--json", "--timeout", "600", ...words).catch((error) => Promise.reject(new Error(error.stdout)));
    return JSON.parse(stdout).value;
  };
  context.after(async () => {
    await run("close", "--all");
    rmSync(folder, { recursive: true });
  });
  await xamine("launch", `samples/${sample}`, "--enable-mutation");

  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => /^(data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
  await page.goto((await xamine("view")).url);
  await page.locator("#stage img").waitFor();
  return { folder, run, xamine, page, faults };
}
