import axe from "axe-core";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { QUESTION } from "../support/debates.ts";
import { openArena } from "./arena.ts";
import { chromiumPath, launchChromium } from "./browser.ts";

let browser: Browser;

/** Tests that need Chromium. Without one they are skipped, except in CI, where they fail. */
export function inChromium(name, tests) {
  describe.skipIf(!chromiumPath && process.env.CI !== "true")(name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    tests();
  });
}

/** A fresh browser profile. The test fails on any uncaught error or breach of the content security policy. */
export async function newPage(options = {}) {
  const context = await browser.newContext({ locale: "en-GB", reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export async function visit(sample, options = {}) {
  const arena = await openArena(sample);
  onTestFinished(arena.close);
  const page = await newPage(options);
  await page.goto(arena.url);
  return { arena, page };
}

export async function ask(page, question = QUESTION) {
  const before = page.url();
  await page.locator(".sheet > textarea").fill(question);
  await page.locator("button[type=submit]").click();
  await page.waitForURL((url) => url.pathname !== new URL(before).pathname);
}

export async function upload(page, button, name, text) {
  await page.getByLabel(button).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.locator(".upload", { hasText: name }).waitFor();
}

export const textOf = (page, selector) => page.locator(selector).first().innerText();

export async function seriousFindings(page) {
  // Evaluated through the debugger, which the page's policy does not govern.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
