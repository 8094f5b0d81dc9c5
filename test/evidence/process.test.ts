import { expect, onTestFinished, test } from "vitest";
import { openEvidence } from "../../src/evidence/open.ts";
import { openEvidenceInChild } from "../../src/evidence/process/parent.ts";
import { scratchUser } from "../support/cli.ts";

const QUERY = { text: "Harwick bridge lorries", outward: "", topics: [], lang: "en", limit: 5 };
const { signal } = new AbortController();

function options(more = {}) {
  const files = { "notes/bridge.md": "The Harwick bridge reopened.", "notes/empty.md": " " };
  const { home, cwd } = scratchUser({ files });
  const attachments = [{ name: "ban.md", text: "Lorries are banned from the Harwick bridge." }];
  const web = { env: {}, baseUrls: {}, privateOrigins: [], reliability: {} };
  return { home, cwd, web, attachments, sources: ["notes"], services: [], notify() {}, ...more };
}

test("another process finds what this one would, and passes on its notices", async () => {
  const found = async (open) => {
    const notices = [];
    const evidence = await open(options({ notify: (line) => notices.push(line) }));
    onTestFinished(evidence.close);
    const { excerpts } = await evidence.search(QUERY, signal);
    return [evidence.documents, excerpts.map(({ text, origin }) => [text, origin.location]), notices];
  };
  const here = await found(openEvidence);
  expect(here).toEqual([2, [expect.anything(), expect.anything()], [expect.stringContaining("empty.md")]]);
  expect(await found(openEvidenceInChild)).toEqual(here);
});

test("a wrong path stays a wrong call, a stop is a stop, and nothing waits on a process that has ended", async () => {
  await expect(openEvidenceInChild(options({ sources: ["gone"] }))).rejects.toMatchObject({ name: "UsageError" });
  const stop = new AbortController();
  const opening = openEvidenceInChild(options({ signal: stop.signal }));
  stop.abort();
  await expect(opening).rejects.toMatchObject({ name: "AbortError" });

  const evidence = await openEvidenceInChild(options());
  await evidence.close();
  await expect(evidence.search(QUERY, signal)).rejects.toThrow(/has ended/);
});
