import { expect, test } from "vitest";
import { faultyRuns } from "./faulty-runs.ts";

test("with 30% of the requests failing, runs reach verdicts that verify", async () => {
  const runs = await faultyRuns(24);
  expect(runs.filter(({ ending }) => ending !== "verdict" && ending !== "failed")).toEqual([]);
  expect(runs.filter(({ ending }) => ending === "verdict").length).toBeGreaterThanOrEqual(0.95 * runs.length);
  const faults = runs.flatMap((run) => run.faults);
  expect(faults.length / runs.reduce((sum, { requests }) => sum + requests, 0)).toBeCloseTo(0.3, 1);
  expect(faults).toEqual(expect.arrayContaining(["model hang", "model junk", "search 500", "page 404"]));
}, 240_000);
