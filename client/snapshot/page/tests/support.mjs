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
export const write = (file, contents) => writeFileSync(pathOf(file), contents, { mode: 0o600 });
export const read = (file) => readFileSync(pathOf(file), "utf8");
export const receiptsIn = (out) => read(`${out}/receipts.jsonl`).trimEnd().split("\n");

/** Gives the exit code and the JSON. `command` is split at spaces, and `more` is not. */
export function run(command, ...more) {
  const url = process.env.NODE_URL ? ["--url", process.env.NODE_URL] : [];
  const { status, stdout } = spawnSync("assay", ["--json", ...url, ...command.split(" "), ...more], { cwd: folder });
  return { status, reply: JSON.parse(stdout) };
}

/** What a command that needs no node writes to standard output. */
export const printed = (command) => execFileSync("assay", command.split(" "), { cwd: folder, encoding: "utf8" });

export function assay(command, ...more) {
  const { status, reply } = run(command, ...more);
  assert.equal(status, 0, JSON.stringify(reply));
  return reply;
}

/** Opens a snapshot's page from disk on a phone's screen. `faults` gathers its requests, dialogs and errors. */
export async function open(out) {
  const page = await browser.newPage({ viewport: { width: 320, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] });
  const address = pathToFileURL(pathOf(`${out}/public/check.html`)).href;
  const faults = [];
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(address);
  return { page, faults };
}

/** The tone of the whole result, its text, and each verdict's headline. */
export async function verdictOn(page) {
  await page.locator("#result").waitFor();
  return {
    tone: await page.getAttribute("#result", "class"),
    text: await page.innerText("#result"),
    headlines: await page.locator("article h2").allInnerTexts(),
  };
}

export async function pressCheck(page) {
  await page.click("button");
  return verdictOn(page);
}

/** Fills the box, the root and any further fields, which are named by their ids. */
export async function check(page, receipt, root = "", entries = {}) {
  for (const [id, text] of Object.entries({ receipt, root, ...entries })) await page.fill(`#${id}`, text);
  return pressCheck(page);
}

/** Pastes from the clipboard, after what the box holds. */
export async function paste(page, text) {
  await page.focus("#receipt");
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+End");
  await page.keyboard.press("Control+V");
  return verdictOn(page);
}

/** Writes `file`, and chooses it in the browser's dialog. */
export async function choose(page, file, contents) {
  write(file, contents);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("label[for=file]")]);
  await chooser.setFiles(pathOf(file));
  return verdictOn(page);
}

/** The tone of one check, without the waits of typing and clicking. */
export const toneOf = (page, receipt, entries = {}) =>
  page.evaluate((fields) => {
    document.getElementById("form").reset();
    for (const [id, text] of Object.entries(fields)) document.getElementById(id).value = text;
    document.querySelector("button").click();
    return document.getElementById("result").className;
  }, { receipt, ...entries });

export function assertRefused({ tone, text }, reason) {
  assert.equal(tone, "bad", text);
  assert.match(text, reason);
}
