import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { amend, CHANGES, PAGES, SAMPLES, seat, sideOf } from "../support/debates.ts";
import { ask, inChromium, seriousFindings, textOf, upload, visit } from "./visit.ts";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

async function askForList(options) {
  const { page } = await visit(SAMPLES.list, options);
  await upload(page, "Add references", "changes.md", SAMPLES.list.attachments[0].text);
  await ask(page, SAMPLES.list.question);
  await page.locator(".verdict").waitFor();
  return page;
}

inChromium("a verdict", () => {
  test("a list of 40 is whole, says who found what, and a citation opens within its text", async () => {
    const page = await askForList(PHONE);
    const items = await page.locator("#answer li").allInnerTexts();
    for (const change of CHANGES) expect(items.join()).toContain(change.replaceAll("`", ""));
    await page.locator("#found summary").click();
    expect(await textOf(page, "#found tbody tr")).toMatch(/legacy_.*checked.*alpha/s);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    expect(await seriousFindings(page)).toEqual([]);

    await page.locator("#answer li", { hasText: "legacy_20." }).locator(".cite").click();
    expect(await page.getByRole("dialog").innerText()).toMatch(/legacy_19.*legacy_20.*legacy_21/s);
    expect(await textOf(page, ":popover-open .cited")).toContain("legacy_20");
  });

  test("a Korean yes is 예, in the headline, the chart and the exports, and no label is English", async () => {
    const { page } = await visit(SAMPLES.korean, { locale: "ko-KR" });
    await ask(page, SAMPLES.korean.question);
    expect(await textOf(page, ".headline")).toBe("예");
    expect((await page.locator(".lane-name").allTextContents()).sort()).toEqual(["아니요", "예"]);
    const labels = await page.locator(".report :is(h2, h3, dt, th, .tag, .axis, .legend)").allTextContents();
    expect(labels.filter((label) => /[a-z]{3}/i.test(label))).toEqual([]);
    const exported = async (format) =>
      (await page.request.get(`${page.url().replace("/runs/", "/api/runs/")}/export?format=${format}`)).text();
    expect(await exported("md")).toContain("## 최종 답변\n\n**예**");
    expect(await exported("html")).toMatch(/class="headline"><bdi[^>]*>예</);
  });

  test("a small model's quotation is marked as one, and its dissent as having lost", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    const id = await arena.command(
      "import",
      fileURLToPath(new URL("../fixtures/small-debate.export", import.meta.url)),
    );
    await page.goto(`${arena.url}/runs/${id.trim()}`);
    expect(await textOf(page, ".answer blockquote")).toMatch(/^“.*30 days.*”/s);
    expect(await textOf(page, ".verdict")).not.toContain("own reasoning");
    expect(await textOf(page, ".dissent .tag")).toMatch(/outweighed|replaces/);
    expect(await page.locator(".dissent .good").count()).toBe(0);
  });

  test("with no answer there is no dissent, and the two sides stand beside each other", async () => {
    const { page } = await visit(SAMPLES.deadlocked);
    await ask(page);
    expect(await textOf(page, ".verdict")).not.toContain("Dissent");
    const [left, right] = await Promise.all(
      [".side.for", ".side.against"].map((side) => page.locator(side).boundingBox()),
    );
    expect([right.y, right.x > left.x]).toEqual([left.y, true]);

    await page.emulateMedia({ media: "print" });
    expect(await page.locator("button:not(.cite):visible, .button:visible").count()).toBe(0);
  });

  test("the Markdown has the page's day, where that is not UTC's, and the earlier question", async () => {
    // At any hour, one of these two zones is on another day than UTC.
    const TZ = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
    const { page } = await visit({ ...SAMPLES.easy, env: { TZ } }, { timezoneId: TZ });
    await ask(page);
    await page.locator("#follow-up textarea").waitFor();
    await ask(page, "And for buses?");
    const link = await page.getByRole("link", { name: "Markdown" }).getAttribute("href");
    const day = new Date().toLocaleDateString("sv", { timeZone: TZ });
    expect(await textOf(page, ".question .fields")).toContain(day);
    expect(await (await page.request.get(new URL(link, page.url()).href)).text()).toContain(
      `**Date:** ${day}\n- **Follows up:** Is the Harwick bridge open to lorries?`,
    );
  });

  test("on a phone a long stance is whole, and a tap outside a citation only closes it", async () => {
    const stance = "open to lorries of any weight since the deck was rebuilt";
    const script = { ...seat(stance), sideOf: (text) => sideOf(text) && stance };
    const { page } = await visit({ scripts: { alpha: script, beta: script } }, PHONE);
    await ask(page);
    await page.locator(".verdict").waitFor();
    expect((await page.locator(".lane-name").allTextContents()).join(" ")).toBe(stance);
    const edges = await page
      .locator(".lane-name")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThan(PHONE.viewport.width - 16);

    await page.locator(".answer .cite").first().tap();
    const { x, y } = await page.getByRole("button", { name: "Delete", exact: true }).boundingBox();
    await page.touchscreen.tap(x + 10, y + 10);
    await page.locator(":popover-open").waitFor({ state: "detached" });
    expect(await page.locator("dialog[open]").count()).toBe(0);
  });

  test("a long citation stays within the window", async () => {
    const long = "The Harwick bridge reopened to lorries, said one engineer after another. ".repeat(6);
    const judge = amend(({ passages }) => ({
      sentences: [{ text: passages[0].text, passages: [passages[0].id], kind: "fact" }],
    }));
    const scripts = { alpha: seat("yes", { judge }) };
    const { page } = await visit(
      { scripts, pages: [{ ...PAGES.yes[0], text: long }] },
      { viewport: { width: 1000, height: 380 } },
    );
    await ask(page);
    await page
      .locator(".answer .cite")
      .first()
      .evaluate((cite) => cite.scrollIntoView({ block: "center" }));
    await page.locator(".answer .cite").first().click();
    const card = page.locator(":popover-open");
    const { y, height } = await card.boundingBox();
    expect([y >= 0, y + height <= 380]).toEqual([true, true]);
    expect(await card.evaluate((one) => one.scrollHeight > one.clientHeight)).toBe(true);
  });
});
