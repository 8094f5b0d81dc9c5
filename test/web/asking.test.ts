import { expect, test } from "vitest";
import { PAGES, QUESTION, SAMPLES } from "../support/debates.ts";
import { ask, inChromium, textOf, upload, visit } from "./visit.ts";

inChromium("asking", () => {
  test("a half-made question survives a reload, and its reference reaches no search service", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    expect(await textOf(page, ".recipients")).toContain("SearXNG");
    await page.locator("textarea").fill("Is the Harwick");
    await page.getByLabel("compat:beta").uncheck();
    await upload(page, "Add references", "minutes.txt", PAGES.yes[0].text);

    await page.reload();
    await page.locator(".upload", { hasText: "minutes.txt" }).waitFor();
    expect(await page.locator("textarea").inputValue()).toBe("Is the Harwick");
    expect(await textOf(page, ".recipients")).toMatch(/GO TO\s+nobody/);

    await ask(page);
    await page.locator(".verdict").waitFor();
    expect(await textOf(page, "#sources")).toMatch(/minutes\.txt[\s\S]*your document/);
    expect(arena.queries).toEqual([]);
    expect(new Set(arena.calls.map(({ model }) => model))).toEqual(new Set(["alpha", "gamma"]));

    await page.goto(arena.url);
    await page.locator("button[type=submit][aria-disabled=false]").waitFor();
    expect(await page.locator("textarea").inputValue()).toBe("");
    expect(await page.locator(".upload").count()).toBe(0);
  });

  test("a search that the user chooses is used, with a warning", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    await upload(page, "Add references", "minutes.txt", PAGES.yes[0].text);
    await page.getByLabel("SearXNG").check();
    expect(await textOf(page, ".recipients")).toMatch(/SearXNG\s+Queries may quote your documents/);
    await ask(page);
    await page.locator(".verdict").waitFor();
    expect(arena.queries).toContain(QUESTION);
  });

  test("a diff is reviewed by path and line, and stays out of the queries", async () => {
    const { page, arena } = await visit(SAMPLES.review);
    await upload(page, "Add material to review", "change.diff", SAMPLES.review.material[0].text);
    expect(await textOf(page, ".recipients")).toContain("from the question alone");
    await ask(page, SAMPLES.review.question);
    expect(await textOf(page, "#findings .place")).toBe("src/pay.js:10-12");
    expect(await textOf(page, "#sources .removed")).toContain("Too little money");
    expect(arena.queries.length).toBeGreaterThan(0);
    expect(arena.queries.join()).not.toContain("balance");
  });

  test("what the server refuses is explained, and the question is kept", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    await page.locator("textarea").fill(QUESTION);
    await page.getByText("Rounds, stakes and limits").click();
    await page.getByLabel("Cost limit").fill("50");
    await page.locator("textarea").press("Control+Enter");
    expect(await page.getByRole("alert").innerText()).toContain("Ask for less");
    expect(await page.locator("textarea").inputValue()).toBe(QUESTION);
    expect(arena.calls).toEqual([]);
  });

  test("a Korean browser gets Korean, and a change of language or theme is kept", async () => {
    const { page } = await visit(SAMPLES.korean, { locale: "ko-KR" });
    await ask(page, SAMPLES.korean.question);
    expect(await textOf(page, ".confidence")).toContain("신뢰도");
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();

    await page.getByRole("button", { name: "English" }).click();
    await page.getByRole("button", { name: "Theme" }).click();
    await page.reload();
    expect(await textOf(page, ".confidence")).toContain("Confidence");
    expect(await paper()).not.toBe(light);
  });
});
