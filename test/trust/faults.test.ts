import { expect, test } from "vitest";
import { faultyRuns } from "./faulty-runs.ts";

test("with 30% of the requests failing, and outages, runs reach verdicts that verify, if need be by a resume", async () => {
  const runs = await faultyRuns(24);
  expect(runs.filter(({ ending }) => ending !== "verdict")).toEqual([]);
  expect(runs.filter(({ outage, resumes }) => outage && resumes > 0).length).toBeGreaterThan(0);
  const faults = runs.flatMap((run) => run.faults);
  expect(faults.length / runs.reduce((sum, { requests }) => sum + requests, 0)).toBeCloseTo(0.3, 1);
  expect(faults).toEqual(expect.arrayContaining(["model hang", "model junk", "search 500", "page 404"]));
}, 240_000);
