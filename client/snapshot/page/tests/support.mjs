// Runs the `assay` command in a folder of its own, and its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "assay-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const pathOf = (file) => join(folder, file);
export const write = (file, contents) => writeFileSync(pathOf(file), contents);
export const read = (file) => readFileSync(pathOf(file), "utf8");
export const receiptsIn = (out) => read(`${out}/receipts.jsonl`).trimEnd().split("\n");

/** Gives the exit code and the JSON. `command` is split at spaces, and `more` is not. */
export function run(command, ...more) {
  const url = process.env.NODE_URL ? ["--url", process.env.NODE_URL] : [];
  const { status, stdout } = spawnSync("assay", ["--json", ...url, ...command.split(" "), ...more], { cwd: folder });
  return { status, reply: JSON.parse(stdout) };
}

export function assay(command, ...more) {
  const { status, reply } = run(command, ...more);
  assert.equal(status, 0, JSON.stringify(reply));
  return reply;
}

/** Opens a snapshot's page from disk on a phone's screen. `faults` gathers its requests, dialogs and errors. */
export async function open(out) {
  const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
  const address = pathToFileURL(pathOf(`${out}/check.html`)).href;
  const faults = [];
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(address);
  return { page, faults };
}

export async function verdictOn(page) {
  await page.locator("#result").waitFor();
  const text = (await page.innerText("#result")).replace(/[\u2068\u2069]/g, "");
  return { tone: await page.getAttribute("#result", "class"), text };
}

export async function check(page, receipt, root = "") {
  await page.fill("#receipt", receipt);
  await page.fill("#root", root);
  await page.click("button");
  return verdictOn(page);
}
