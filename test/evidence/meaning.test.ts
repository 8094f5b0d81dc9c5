import { expect, test, vi } from "vitest";
import { openEvidenceInChild } from "../../src/evidence/process/parent.ts";
import { lazyReranker } from "../../src/run/reranker.ts";
import { find, query, web, workspace } from "./folders.ts";

const FILES = {
  "d/a.md": "Money is paid back within a fortnight.",
  "d/b.md": "The refund desk has a refund poster on its wall.",
  "d/c.md": "Otters swim.",
};
const QUESTION = "True or false: a refund takes two weeks";
const logitOf = (text) => (/fortnight/.test(text) ? 5 : /poster/.test(text) ? -4 : -11);
const rerankerThat = (isStored) => ({ isStored: () => isStored, score: vi.fn(async (_, texts) => texts.map(logitOf)) });
const search = (evidence, more) => evidence.search({ ...query(QUESTION), ...more }, new AbortController().signal);
const places = ({ excerpts }) => excerpts.map(({ origin }) => origin.location);

test("a passage that shares no word with the query can come first, and an unrelated one stays out", async () => {
  const reranker = rerankerThat(true);
  const evidence = await workspace(FILES).open(["d"], { reranker });
  expect(places(await search(evidence))).toEqual(["d/a.md", "d/b.md"]);
  expect(reranker.score.mock.calls[0][0]).toBe("a refund takes two weeks");
  expect(places(await search(evidence, { read: 90 }))).toContain("d/a.md");
  expect(places(await search(evidence, { except: [{ location: "d/a.md", sketch: [] }] }))).toEqual(["d/b.md"]);
});

test("web pages, and documents in another process, are ranked alike", async () => {
  const reranker = rerankerThat(true);
  const { open, cwd, home } = workspace(FILES);
  const pages = async () => Object.entries(FILES).map(([url, text]) => ({ url, text }));
  expect(places(await search(await open([], { reranker, search: pages })))).toEqual(["d/a.md", "d/b.md"]);
  const options = { sources: ["d"], attachments: [], services: [], web, home, cwd, notify() {}, reranker };
  const apart = await openEvidenceInChild(options);
  expect(places(await search(apart).finally(apart.close))).toEqual(["d/a.md", "d/b.md"]);
});

test("a model that is not here is used only where it may be downloaded", async () => {
  const reranker = rerankerThat(false);
  const evidence = await workspace(FILES).open(["d"], { reranker });
  expect(await search(evidence)).toEqual({ excerpts: [expect.anything()], failures: [] });
  expect(reranker.score).not.toHaveBeenCalled();
  expect(places(await search(evidence, { mayDownload: true }))[0]).toBe("d/a.md");
});

test("with no way to get the model, words serve, and the user hears of it once", async () => {
  const { open, home } = workspace(FILES);
  const notify = vi.fn();
  const settings = { env: { HF_HUB_OFFLINE: "1" }, home, notify, progress() {} };
  const evidence = await open(["d"], { reranker: lazyReranker(settings, new AbortController().signal) });
  for (const _ of [1, 2]) {
    const found = await search(evidence, { mayDownload: true });
    expect([places(found), found.wordsOnly, found.failures]).toEqual([["d/b.md"], true, []]);
  }
  expect(notify.mock.calls.filter(([line]) => /words alone/.test(line))).toHaveLength(1);
});

const GERMAN =
  "Die Rückerstattung erfolgt innerhalb von vierzehn Tagen, nachdem wir die Ware erhalten und geprüft haben.";

test.each([
  ["a.md", "환불은 구매일로부터 14일 이내에 가능합니다. API key는 필요 없습니다.", "API key 환불이 되나요?"],
  ["a.md", GERMAN, "Wann erfolgt die Rückerstattung?"],
  ["a.py", "def refund(days):\n    return days < 14", "refund days"],
])("the model is not asked about what it cannot read: %s %s", async (name, text, question) => {
  const reranker = rerankerThat(true);
  expect(await find(await workspace({ [name]: text }).open([name], { reranker }), question)).toHaveLength(1);
  expect(reranker.score).not.toHaveBeenCalled();
});

test("the documents' languages are known, commonest first", async () => {
  const { open } = workspace({ ...FILES, "d/e.md": GERMAN, "d/k.md": "환불은 14일 이내.", "d/l.md": "배송은 무료다." });
  expect((await open(["d"])).languages).toEqual(["en", "ko", "de"]);
  expect((await open([])).languages).toEqual([]);
});
