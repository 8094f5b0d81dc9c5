import { expect, test } from "vitest";
import { BAD_ACTORS, BLIND_SPOTS, isWrongAtHigh, simulate } from "./bad-actors.ts";

test.each(Object.keys(BAD_ACTORS))("%s: sways a plain vote, and gets no wrong answer to HIGH", async (name) => {
  const runs = await simulate(BAD_ACTORS[name], [1]);
  expect(runs.filter(isWrongAtHigh).map(({ variant, badSeats }) => ({ variant, badSeats }))).toEqual([]);
  expect(runs.some(({ vote, truth }) => vote.leader !== truth)).toBe(true);
  // A script that broke would lose its seat, and prove nothing.
  expect(runs.flatMap(({ verdict }) => verdict.seats).filter(({ lost }) => lost)).toEqual([]);
});

test.each(Object.keys(BLIND_SPOTS))("as the manual admits, this does reach HIGH: %s", async (name) => {
  expect((await simulate(BLIND_SPOTS[name], [1])).some(isWrongAtHigh)).toBe(true);
});
