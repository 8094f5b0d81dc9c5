import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { amend, PAGES, SAMPLES, seat } from "../support/debates.ts";
import { holdAt } from "./arena.ts";
import { ask, inChromium, newPage, seriousFindings, textOf, visit } from "./visit.ts";

const MARKUP = `<img src=x onerror="document.title='taken'"><a href="javascript:1">x</a><script>1</script>`;

async function openExport(page, arena, options) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "HTML" }).click(),
  ]);
  const path = join(arena.home, download.suggestedFilename());
  await download.saveAs(path);
  const copy = await newPage({ offline: true, ...options });
  const requests = [];
  copy.on("request", (request) => requests.push(request.url()));
  await copy.goto(pathToFileURL(path).href);
  return { copy, requests };
}

test("the page's script is under 100 KB gzipped, and holds no zod", () => {
  const built = new URL("../../dist/web/", import.meta.url);
  const scripts = readdirSync(new URL("assets", built)).filter((name) => name.endsWith(".js"));
  expect(scripts).toHaveLength(1);
  expect(gzipSync(readFileSync(new URL(`assets/${scripts[0]}`, built))).length).toBeLessThan(100_000);
  expect(readFileSync(new URL("licenses.md", built), "utf8")).not.toContain("## zod");
});

inChromium("the page and its export", () => {
  test("markup from the user, a model or a source is shown as text", async () => {
    const hostile = seat("yes", { draft: amend({ position: MARKUP }), judge: amend({ wrongIf: MARKUP }) });
    const pages = [{ ...PAGES.yes[0], title: MARKUP, text: `The Harwick bridge reopened to lorries ${MARKUP} today.` }];
    const { page, arena } = await visit({ scripts: { alpha: hostile, beta: hostile }, pages });
    await ask(page, `Is the Harwick bridge open to lorries ${MARKUP}`);
    await page.locator(".verdict").waitFor();
    await page.locator("#prompts summary").first().click();
    expect(await textOf(page, "#prompts details[open]:has(.raw)")).toContain("<script>1</script>");

    const { copy } = await openExport(page, arena);
    for (const shown of [page, copy]) {
      for (const part of ["h1", ".doubts", ".gate", "#sources blockquote", "#sources .origin"])
        expect(await textOf(shown, part)).toContain(MARKUP);
      expect(await shown.locator("body img, body script, a[href^=javascript]").count()).toBe(0);
    }
    await page.goto(arena.url);
    await expect.poll(() => textOf(page, ".history"), { timeout: 20_000 }).toContain(MARKUP);
  });

  test("the export opens offline with no script, and its citations work", async () => {
    const { page, arena } = await visit(SAMPLES.contested);
    await ask(page);
    const { copy, requests } = await openExport(page, arena, { javaScriptEnabled: false });
    expect(await textOf(copy, ".verdict")).toBe(await textOf(page, ".verdict"));
    await copy.locator(".answer .cite").first().click();
    expect(await copy.getByRole("dialog").innerText()).toContain("Harwick notes");
    expect(requests).toEqual([copy.url()]);

    await copy.emulateMedia({ media: "print" });
    expect(await copy.locator(".contents").isVisible()).toBe(false);
    expect(await copy.locator("#sources").isVisible()).toBe(true);
  });

  test.each([
    ["light", 1280],
    ["dark", 360],
  ])(
    "has no serious axe-core finding and no sideways scroll: %s, %d wide",
    async (colorScheme, width) => {
      const options = { colorScheme, viewport: { width, height: 800 } };
      const hold = holdAt("defence");
      const { page, arena } = await visit({ ...SAMPLES.deadlocked, server: hold }, options);
      const inspect = async (shown, ready) => {
        await shown.locator(ready).first().waitFor();
        await shown.evaluate(() => {
          for (const summary of document.querySelectorAll("details:not([open]) > summary"))
            if (!summary.matches(".calls > * + * > *")) summary.click();
        });
        expect(await seriousFindings(shown)).toEqual([]);
        expect(await shown.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      };

      await ask(page);
      await inspect(page, ".exchange");
      await page.getByRole("button", { name: "Cancel" }).click();
      await inspect(page, ".stopped");
      hold.release();
      await page.getByRole("button", { name: "Resume" }).click();
      await inspect(page, "#follow-up form");
      const { copy } = await openExport(page, arena, options);
      await copy.locator(".answer .cite").first().click();
      await inspect(copy, ".card:popover-open");
      await page.goto(arena.url);
      await inspect(page, ".history > li");
    },
    120_000,
  );
});
