import { expect, test } from "vitest";
import { QUESTION, SAMPLES, seat } from "../support/debates.ts";
import { ask, inChromium, textOf, visit } from "./visit.ts";

async function withPanels(questions) {
  const { page, arena } = await visit({ scripts: { alpha: seat("yes") } });
  for (const question of questions)
    await page.request.post(`${arena.url}/api/runs`, { data: { question, protocol: "panel" } });
  await page.reload();
  return { page, arena };
}

const listed = (page) => expect.poll(() => page.locator(".history > li > a").allInnerTexts(), { timeout: 20_000 });

inChromium("the history", () => {
  test("a search takes no note of punctuation or accents, stays where it is, and is there after Back", async () => {
    const [backups, cafe] = ["Are backups kept long?", "Is the café open?"];
    const { page } = await withPanels([backups, cafe, ...Array(8).fill(QUESTION)]);
    const box = page.getByRole("searchbox");
    await listed(page).toHaveLength(10);
    await page.getByRole("link", { name: "History" }).click();
    expect(await page.evaluate(() => document.activeElement.id)).toBe("history");
    const place = await box.boundingBox();

    await box.fill("backups?");
    await listed(page).toEqual([backups]);
    expect(await box.boundingBox()).toEqual(place);
    await box.fill("cafe");
    await listed(page).toEqual([cafe]);
    await page.getByRole("link", { name: cafe }).click();
    await page.locator(".verdict").waitFor();
    await page.goBack();
    await listed(page).toEqual([cafe]);
    expect(await box.inputValue()).toBe("cafe");
  });

  test("the focus goes to the first of the older runs", async () => {
    const { page } = await withPanels(["The oldest?", ...Array(20).fill(QUESTION)]);
    await page.getByRole("button", { name: "Show older runs" }).press("Enter");
    await expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe("The oldest?");
  });

  test("a panel that agrees is said to be unchecked, here and in its verdict, and nothing is green", async () => {
    const { page, arena } = await withPanels(["Is 20 g of paracetamol a safe dose?"]);
    await page.locator(".history").getByText("Not checked against sources").waitFor();
    expect(await page.locator(".history .good").count()).toBe(0);
    expect(await arena.command("list")).toContain("no source checked");
    await page.getByRole("link", { name: "paracetamol" }).click();
    expect(await textOf(page, ".confidence")).toMatch(
      /Not checked against sources\s+High.*only how far the models agree/s,
    );
    expect(await page.locator(".verdict .good").count()).toBe(0);
  });

  test("deleting a run says that its follow-up keeps the documents", async () => {
    const { page } = await visit(SAMPLES.easy);
    await ask(page);
    await page.locator("#follow-up textarea").waitFor();
    await ask(page, "And for buses?");
    await page.goBack();
    await page.getByRole("button", { name: "Delete", exact: true }).click();
    expect(await textOf(page, "dialog")).toContain("A follow-up keeps its own copy of the documents");
  });
});
