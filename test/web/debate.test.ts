import { expect, test } from "vitest";
import { PAGES, QUESTION, SAMPLES } from "../support/debates.ts";
import { holdAt } from "./arena.ts";
import { ask, inChromium, textOf, visit } from "./visit.ts";

inChromium("watching a debate", () => {
  test("runs from the question to the verdict, and reveals the drafts together", async () => {
    const hold = holdAt("draft");
    const intercept = (call) => call.model === "gamma" && hold.intercept(call);
    const { page } = await visit({ ...SAMPLES.contested, server: { intercept } });
    await ask(page);

    await page.locator("#prompts summary", { hasText: "draft/" }).nth(1).waitFor();
    expect(await page.locator(".gate.sealed").count()).toBe(3);
    expect(await textOf(page, "#drafts")).not.toContain("The answer is");
    hold.release();

    expect(await textOf(page, ".headline")).toBe("Yes");
    expect((await page.locator(".gate .stance").allInnerTexts()).sort()).toEqual(["no", "no", "yes"]);
    expect(await textOf(page, ".confidence")).toMatch(/High|Medium/);
    expect(await textOf(page, ".change")).toContain("alone: 2 “no”, 1 “yes”. After arguing:");
    expect(await textOf(page, ".doubts")).toContain("The sources are mistaken.");
    expect(await textOf(page, ".exchange")).toMatch(/Attack[\s\S]*Harwick[\s\S]*concedes/);
    expect(await page.locator(".chart").getAttribute("aria-label")).toMatch(/At first: .*“no”.*Latest: .*“yes”/);
    expect(await textOf(page, ".move")).toMatch(/moved from “no” to “yes”[\s\S]*reopened/);

    // The two halves of the parse end in either order.
    for (const half of await page.locator("#prompts summary", { hasText: "parse" }).all()) await half.click();
    await page
      .locator(".raw", { hasText: `Question: ${QUESTION}` })
      .nth(1)
      .waitFor();
    await page.locator(".raw", { hasText: '"type":"factual"' }).waitFor();
  });

  test("a citation opens its passage from the keyboard, with source, date and mark", async () => {
    const { page } = await visit(SAMPLES.easy);
    await ask(page);
    await page.locator(".answer .cite").first().press("Enter");

    const card = page.getByRole("dialog");
    const source = PAGES.yes[(await card.getByRole("link").getAttribute("href")).at(-1)];
    expect(await card.locator(".cited").innerText()).toBe(source.text);
    for (const part of [source.title, source.date, "supported"]) expect(await card.innerText()).toContain(part);
    await page.keyboard.press("Escape");
    expect(await card.count()).toBe(0);
  });

  test("a reload in the middle shows the same debate, which then goes on", async () => {
    const hold = holdAt("defence");
    const { page, arena } = await visit({ ...SAMPLES.deadlocked, server: hold });
    await ask(page);
    await page.getByText("Waiting for the reply").nth(1).waitFor();
    const before = await textOf(page, ".exchange");

    await page.reload();
    await page.getByText("Waiting for the reply").nth(1).waitFor();
    expect(await textOf(page, ".exchange")).toBe(before);
    await page.locator(".exchange").last().scrollIntoViewIfNeeded();
    hold.release();

    expect(await textOf(page, ".headline")).toBe("It depends");
    expect(await textOf(page, "#details")).toContain("deadlock");
    expect(await page.locator("#prompts summary").count()).toBe(arena.calls.length);
    await page.getByRole("link", { name: "Read it" }).click();
    await page.locator(".status-bar").waitFor({ state: "detached" });
  });

  test("a cancelled debate resumes without paying again or showing anything twice", async () => {
    const hold = holdAt("defence");
    const { page, arena } = await visit({ ...SAMPLES.deadlocked, server: hold });
    await ask(page);
    await page.locator(".exchange").first().waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("heading", { name: "This run was stopped" }).waitFor();
    expect(await page.locator(".verdict").count()).toBe(0);

    hold.release();
    await page.getByRole("button", { name: "Resume" }).click();
    await page.locator(".verdict").waitFor();
    const { conflicts } = JSON.parse(await arena.command("show", page.url().split("/").at(-1), "--json"));
    expect(await page.locator(".exchange").count()).toBe(conflicts.length);
    expect(await page.locator(".stopped").count()).toBe(0);
    expect(arena.calls.filter(({ role }) => role === "draft")).toHaveLength(3);
  });

  test("a run that its limit stopped resumes with a higher one, and another model", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    await page.getByText("Rounds, stakes and limits").click();
    await page.getByLabel("Cost limit").fill("0.001");
    await ask(page);
    await page.getByText("With other models or limits").click();
    await page.locator(".actions").getByLabel("Cost limit").fill("1");
    await page.locator(".actions").getByLabel("compat:beta").check();
    await page.getByRole("button", { name: "Resume" }).click();
    await page.locator(".verdict").waitFor();
    expect(new Set(arena.calls.map(({ model }) => model))).toEqual(new Set(["beta"]));
  });

  test("the page outlives its server, and follows a resume from the command line", async () => {
    const hold = holdAt("attack");
    const { page, arena } = await visit({ ...SAMPLES.easy, server: hold });
    await ask(page);
    await page.locator(".gate .stance").first().waitFor();
    await arena.stop();
    await page.getByText("Connection lost").waitFor();
    await arena.restart();
    await page.getByRole("button", { name: "Resume" }).waitFor();

    hold.release();
    await arena.command("resume", page.url().split("/").at(-1));
    expect(await textOf(page, ".headline")).toBe("Yes");
  });

  test("a failed run gives its cause, and an unknown one says so", async () => {
    const intercept = async (_, response) => response.writeHead(401).end("{}");
    const { page, arena } = await visit({ ...SAMPLES.easy, server: { intercept } });
    await ask(page);
    expect(await textOf(page, ".stopped")).toMatch(/This run failed[\s\S]*HTTP 401/);

    await page.goto(`${arena.url}/runs/0000`);
    expect(await page.getByRole("alert").innerText()).toContain("0000");
  });

  test("a panel shows its tie and who changed their mind", async () => {
    const { page, arena } = await visit(SAMPLES.panel);
    await page.getByLabel("Panel").check();
    await ask(page, SAMPLES.panel.question);
    expect(await textOf(page, ".headline")).toBe("No winner");
    expect(await textOf(page, ".move")).toContain("from “bootstrap” to “hybrid”");
    expect(arena.queries).toEqual([]);
  });

  test("history has the command line's runs, to search, follow up and delete", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    await page.getByText("Nothing has been asked yet.").waitFor();
    await arena.command(QUESTION);
    await arena.command("Is the ferry running?", "--protocol", "panel");
    await page.getByRole("link", { name: "ferry" }).waitFor();
    await page.getByRole("searchbox").fill("Harwick");
    await page.getByRole("link", { name: "ferry" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: QUESTION }).click();

    await page.locator("#follow-up textarea").waitFor();
    await ask(page, "And is the Harwick bridge open to buses?");
    expect(await textOf(page, ".question:has(h1)")).toMatch(/Follows up\s+Is the Harwick bridge open to lorries/);

    await page.locator(".verdict").waitFor();
    await page.getByRole("button", { name: "Delete", exact: true }).click();
    await page.getByRole("button", { name: "Delete for good" }).click();
    await page.getByRole("link", { name: "ferry" }).waitFor();
    await expect.poll(() => page.locator(".history > li").count(), { timeout: 20_000 }).toBe(2);
  });
});
