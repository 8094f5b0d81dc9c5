import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withoutSlowPages } from "../../src/evidence/web/slow-pages.ts";

const ready = () => ({ page: Promise.resolve("ready"), since: performance.now() });
const late = (name, ageMs) => ({ page: sleep(100, name), since: performance.now() - ageMs });
const texts = async (reads) => (await withoutSlowPages(reads)).map((outcome) => outcome?.value);

test("a new page is waited for, though the others were in the cache", async () => {
  expect(await texts([ready(), ready(), ready(), late("new", 0)])).toContain("new");
});

test("a page that held up an earlier search is not waited for again, unless too few are read", async () => {
  expect(await texts([ready(), ready(), ready(), late("old", 5000)])).not.toContain("old");
  expect(await texts([ready(), ready(), late("old", 5000)])).toContain("old");
});
