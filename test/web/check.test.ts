import { expect, test } from "vitest";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { holdAt } from "./arena.ts";
import { ask, inChromium, seriousFindings, textOf, visit } from "./visit.ts";

const TEXT = `# Corvel gets a ferry

The Corvel ferry carries 400 passengers. The harbour was dredged in 2019. The terminal has a <b>rooftop</b> garden.

Tickets are sold on board. The crew numbers twelve. A night service starts in spring.
`;
const pages = [
  {
    title: "Fleet register",
    date: "2024-02-01",
    text: "The Corvel ferry carries 250 passengers. It was built in Brenna.",
  },
  {
    title: "Port history",
    date: "2023-05-01",
    text: "Records show that the harbour was dredged in 2019, after silting. A night service is being discussed.",
  },
];

inChromium("checking a document", () => {
  test("says where the claims go, shows marks as they come, and opens again from the history", async () => {
    const hold = holdAt("support");
    const intercept = async (call) => /^claim\d+.*: A night service/m.test(call.prompt) && hold.intercept(call);
    const { page, arena } = await visit({ scripts: { alpha: checkerScript() }, pages, server: { intercept } });

    await page.getByRole("radio", { name: "Check" }).check();
    expect(await textOf(page, ".recipients")).toContain("claims are sent as searches to SearXNG");
    expect(await seriousFindings(page)).toEqual([]);
    await ask(page, TEXT);

    expect(await textOf(page, "#problems")).toMatch(/400 passengers.*Fleet register.*Correction\s+.*250 passengers/s);
    expect(await textOf(page, ".status-bar")).toContain("4 of 6");
    expect(await seriousFindings(page)).toEqual([]);
    hold.release();
    await page.getByRole("link", { name: "Markdown" }).waitFor();
    expect(await textOf(page, ".check-tally")).toMatch(/1 refuted · 4 unverified · 1 supported/);
    expect(await textOf(page, "#document")).toContain("<b>rooftop</b>");
    expect(arena.queries.join()).toContain("Corvel ferry");
    expect(await seriousFindings(page)).toEqual([]);

    await page.goto(arena.url);
    await page.getByRole("button", { name: "한국어" }).click();
    await page.getByRole("link", { name: "문서 검증: Corvel gets a ferry" }).click();
    expect(await textOf(page, ".check-tally")).toContain("반박됨 1건");

    await page.goto(arena.url);
    await page.getByRole("radio", { name: "문서 검증" }).check();
    const buffer = Buffer.from("The harbour was dredged in 2019.");
    await page.getByLabel("파일로 올리기").setInputFiles({ name: "port.txt", mimeType: "text/plain", buffer });
    await page.locator(".upload").waitFor();
    await page.getByRole("textbox", { name: "작성일" }).fill("2024-03-15");
    await page.getByRole("button", { name: "검증 시작" }).click();
    await page.locator("#supported").waitFor();
    expect(await textOf(page, ".question")).toMatch(/port.txt.*2024-03-15/s);
  }, 120_000);
});
