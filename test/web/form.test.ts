import { expect, test } from "vitest";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { DIFF, PAGES, QUESTION, SAMPLES } from "../support/debates.ts";
import { ask, inChromium, textOf, upload, visit } from "./visit.ts";

const CLAIM = PAGES.yes[0].text;
const checker = { scripts: { alpha: checkerScript() } };
const typed = (page) => page.locator(".sheet > textarea").inputValue();

inChromium("the form", () => {
  test.each(["its own box", "the question"])(
    "a diff pasted in %s is reviewed by line, and never searched for",
    async (where) => {
      const { page, arena } = await visit(SAMPLES.faults);
      if (where === "its own box") {
        await page.getByRole("button", { name: "Paste material" }).click();
        await page.keyboard.insertText(DIFF);
      }
      await ask(page, `Is this safe to merge?${where === "the question" ? `\n${DIFF}` : ""}`);
      expect(await textOf(page, "#findings")).toMatch(/major.*src\/pay\.js:11.*Put the check.*minor.*src\/pay\.js:12/s);
      expect(arena.queries.length).toBeGreaterThan(0);
      expect(arena.queries.join()).not.toMatch(/balance|account|pay\.js/);
    },
  );

  test("a run that failed on its limit is edited and asked again, with its question, files and options", async () => {
    const { page } = await visit(SAMPLES.easy);
    await upload(page, "Add references", "minutes.txt", CLAIM);
    await page.getByLabel("compat:beta").uncheck();
    await page.getByText("Rounds, stakes and limits").click();
    await page.getByLabel("Cost limit").fill("0.001");
    await ask(page);

    await page.getByRole("link", { name: "Edit and ask again" }).click();
    const again = page.locator("#again");
    await again.locator(".upload", { hasText: "minutes.txt" }).waitFor();
    expect([await typed(page), await again.getByLabel("compat:beta").isChecked()]).toEqual([QUESTION, false]);
    await again.getByText("Rounds, stakes and limits").click();
    expect(await again.getByLabel("Cost limit").inputValue()).toBe("0.001");
    await again.getByLabel("Cost limit").fill("1");
    await ask(page);
    await page.locator(".verdict").waitFor();
    expect(await textOf(page, "#sources")).toContain("minutes.txt");
  });

  test("a text that was checked can be checked afresh", async () => {
    const { page, arena } = await visit(checker);
    const finish = () => page.getByRole("link", { name: "Markdown" }).waitFor();
    await page.getByRole("radio", { name: "Check" }).check();
    await ask(page, CLAIM);
    await finish();
    const [first, calls] = [page.url(), arena.calls.length];

    await page.getByRole("link", { name: "Check afresh" }).click();
    await page.locator("#again button[type=submit][aria-disabled=false]").click();
    await page.waitForURL((url) => !url.href.startsWith(first));
    await finish();
    expect(arena.calls.length).toBe(2 * calls);
    expect(await textOf(page, "#details")).not.toContain("Reused");
  });

  test("a typed question outlasts a check of a file", async () => {
    const { page, arena } = await visit(checker);
    await page.locator("textarea").fill(QUESTION);
    await page.getByRole("radio", { name: "Check" }).check();
    await upload(page, "Upload a file instead", "story.txt", CLAIM);
    await page.getByRole("button", { name: "Check the document" }).click();
    await page.waitForURL(/runs/);
    await page.goto(arena.url);
    expect(await typed(page)).toBe(QUESTION);
  });

  test("a typed question outlasts one that is sent from another tab", async () => {
    const { page, arena } = await visit(SAMPLES.easy);
    await page.locator("textarea").fill("Half a question");
    const other = await page.context().newPage();
    await other.goto(arena.url);
    await ask(other);
    await other.locator(".verdict").waitFor();
    await page.reload();
    expect(await typed(page)).toBe("Half a question");
  });

  test("each of three bad files is named", async () => {
    const { page } = await visit(SAMPLES.easy);
    const names = ["one.pdf", "two.docx", "three.png"];
    const buffer = Buffer.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 0]);
    await page
      .getByLabel("Add references")
      .setInputFiles(names.map((name) => ({ name, mimeType: "text/plain", buffer })));
    const said = await page.getByRole("alert").innerText();
    for (const name of names) expect(said).toContain(name);
  });

  test("a wrong limit is told in the form's words, and an address is not checked as prose", async () => {
    const { page, arena } = await visit(checker);
    const refusal = async (text) => {
      await page.locator("textarea").fill(text);
      await page.locator("button[type=submit][aria-disabled=false]").click();
    };
    await page.getByText("Rounds, stakes and limits").click();
    await page.getByLabel("Cost limit").fill("-1");
    await refusal(QUESTION);
    expect(await page.getByRole("alert").innerText()).toMatch(/^The cost limit must be/);

    await page.getByRole("radio", { name: "Check" }).check();
    await refusal("https://news.example/story");
    await page.getByRole("alert").getByText("This is an address").waitFor();
    expect([arena.calls, arena.queries]).toEqual([[], []]);
  });
});
