import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withoutSlowPages } from "../../src/evidence/web/slow-pages.ts";

const ready = (tookMs = 0) => ({ loaded: Promise.resolve({ page: "ready", tookMs }), since: performance.now() });
const late = (name, ageMs) => ({
  loaded: sleep(100, { page: name, tookMs: ageMs + 100 }),
  since: performance.now() - ageMs,
});
const texts = async (reads) => (await withoutSlowPages(reads)).map((outcome) => outcome?.value.page);

test("a new page is waited for, though the others were in the cache", async () => {
  expect(await texts([ready(), ready(), ready(), late("new", 0)])).toContain("new");
});

test("a page that held up an earlier search is not waited for again, unless too few are read", async () => {
  expect(await texts([ready(), ready(), ready(), late("old", 5000)])).not.toContain("old");
  expect(await texts([ready(), ready(), late("old", 5000)])).toContain("old");
});

test("patience follows how long the other pages took to fetch, and one slow page does not stretch it", async () => {
  expect(await texts([ready(3000), ready(3000), ready(100), late("new", 2000)])).toContain("new");
  expect(await texts([ready(3000), ready(100), ready(100), late("new", 2000)])).not.toContain("new");
});
