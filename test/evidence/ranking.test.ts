import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { SearchFunction } from "../../src/evidence/open.ts";
import { find, locations, query, workspace } from "./folders.ts";

const library = {
  "d/bridge.md": "# Harbour Bridge\n\n## History\n\nIt opened in 1932.\n\n## Paint\n\nIt is grey.",
  "d/tunnel.md": "# City Tunnel\n\n## History\n\nIt opened in 1992.",
  "d/logic.md": "A statement is true or false. Ada wrote that down.",
  "d/refund.md": "환불은 구매일로부터 14일 이내에 가능합니다.",
  "d/water.md": "물은 100도에서 끓는다.",
  "d/meeting.md": "회의는 서울에서 열린다.",
  "d/tokyo.md": "東京は日本の首都です。",
  "d/cafe.md": "The café seats 1,200 guests.",
};

test.each([
  ["True or false: the Harbour Bridge opened in 1950.", "It opened in 1932."],
  ["harbour bridge paint", "It is grey."],
  ["Who writes?", "Ada wrote"],
  ["환불이 되나요?", "환불은"],
  ["물의 끓는점", "물은"],
  ["회의 장소", "회의는"],
  ["서울", "회의는"],
  ["日本の首都はどこ", "東京は"],
  ["CAFE", "café"],
  ["1200", "1,200"],
])("%s finds %s first", async (text, expected) => {
  const evidence = await workspace(library).open(["d"]);
  expect((await find(evidence, text))[0]?.text).toContain(expected);
});

test.each(["zebra", "", "What is the", "True or false: zebras?"])("%j finds nothing", async (text) => {
  expect(await find(await workspace(library).open(["d"]), text)).toEqual([]);
});

test("a passage is found with every heading that it stands under, and a table's row with its columns", async () => {
  const padding =
    "This is said so often, and by so many people who ought to know better, that it deserves an answer here.";
  const rows = Array.from({ length: 60 }, (_, row) => `| ${row === 50 ? "quince" : "apple"} | ${row} |`);
  const text = `# Fruit\n\n## Myths\n\n### Storage\n\nPears rust. ${padding}\n\nPlums explode. ${padding}\n\n## Prices\n\n| Kind | Pence |\n${rows.join("\n")}`;
  const evidence = await workspace({ "fruit.md": text }).open(["fruit.md"]);
  const first = async (words) => (await find(evidence, words))[0].text;
  expect(await first("plums")).toBe(`## Myths\n\n## Storage\n\nPlums explode. ${padding}`);
  expect(await first("pears")).toBe(`# Fruit\n\n## Myths\n\n### Storage\n\nPears rust. ${padding}`);
  expect(await first("quince")).toMatch(/^## Prices\n\n## \| Kind \| Pence \|\n\n\| apple/);
});

test("a query is only ever text", async () => {
  const evidence = await workspace(library).open(["d"]);
  const syntax = fc.constantFrom('"', "'", "*", " NOT ", "NEAR(", "body:", "^", "-", "\0", "\ud800", "; DROP TABLE x");
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(syntax, fc.string({ unit: "binary" }))), async (parts) => {
      expect(await locations(evidence, `tunnel ${parts.join("")}`)).toContain("d/tunnel.md");
    }),
    { seed: 7 },
  );
});

test("files and attachments are ranked alike", async () => {
  const { open } = workspace(library);
  const attachments = Object.entries(library).map(([name, text]) => ({ name, text }));
  const texts = async (...options: Parameters<typeof open>) =>
    (await find(await open(...options), "When did the bridge open?")).map(({ text }) => text);
  expect(await texts([], { attachments })).toEqual(await texts(["d"]));
});

const sections = (label: string) =>
  Array.from({ length: 8 }, (_, index) => `## Part\n\nOtters eat ${label}${index}.`).join("\n\n");

test("spreads equally good passages over sources, and repeats none", async () => {
  const { open } = workspace({ "d/a.md": sections("x"), "d/b.md": sections("y"), "d/copy.md": sections("x") });
  const evidence = await open(["d"]);
  expect(new Set(await locations(evidence, "otters eat", 3)).size).toBe(3);
  const texts = (await find(evidence, "otters eat", 100)).map(({ text }) => text);
  expect([texts.length, new Set(texts).size]).toEqual([16, 16]);
});

test("keeps passages that differ only by a sign", async () => {
  const evidence = await workspace({ "d/a.md": "-3 degrees at night.", "d/b.md": "3 degrees at night." }).open(["d"]);
  expect(await find(evidence, "degrees")).toHaveLength(2);
});

test("mixes documents and the web, and tells a search function only the outward query, once", async () => {
  const search = vi.fn<SearchFunction>(async () => [
    { url: "https://wildlife.gov/otters?utm_source=x", text: sections(" fish "), date: "2024-03-01T10:00:00Z" },
  ]);
  const evidence = await workspace({ "a.md": sections("x") }).open(["a.md"], { search });
  const [first, second] = await Promise.all([1, 2].map(() => find(evidence, "private otters eat fish", 6)));
  expect(first?.map(({ origin }) => origin.kind).sort()).toEqual(["trusted", "trusted", "web", "web", "web", "web"]);
  expect(first?.[0]).toMatchObject({
    snippet: false,
    origin: { location: "https://wildlife.gov/otters", date: "2024-03-01", reliability: "high" },
  });
  expect(second).toEqual(first);
  expect(search.mock.calls.map(([text]) => text)).toEqual(["public words"]);
  expect(evidence.services).toEqual(["Your search function"]);
});

test("the order in which pages arrive changes nothing", async () => {
  const pages = ["a", "b", "c"].map((name) => ({ url: `https://${name}.example/`, text: sections(name) }));
  const { open } = workspace();
  const ranked = async (results: typeof pages) =>
    locations(await open([], { search: async () => results }), "otters", 5);
  expect(await ranked(pages.toReversed())).toEqual(await ranked(pages));
});

test.each<[SearchFunction, RegExp]>([
  [() => Promise.reject(new Error("quota\nspent")), /failed \(quota spent\)/],
  [async () => JSON.parse('[{ "link": 1 }]'), /another shape/],
])("a failing search function is reported beside the documents", async (search, message) => {
  const evidence = await workspace({ "a.md": "Otters swim." }).open(["a.md"], { search });
  expect(await evidence.search(query("otters"), new AbortController().signal)).toMatchObject({
    excerpts: [{ text: "Otters swim." }],
    failures: [expect.stringMatching(message)],
  });
});

test("an abort ends a search whose function never answers", async () => {
  const controller = new AbortController();
  const search = () => new Promise<never>(() => controller.abort(new Error("stopped")));
  const evidence = await workspace().open([], { search });
  await expect(evidence.search(query("otters"), controller.signal)).rejects.toThrow("stopped");
});
