import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { amend, play } from "../support/debates.ts";
import { AGREED, cast, MIXED, paraphrasing, quote, reworded } from "./support.ts";

/**
 * Plays a run against a server that holds every call until the client has nothing more to send, and then answers them
 * all. Returns the roles in each such step. The client shares this event loop, so a loaded machine slows both alike.
 */
async function inLockStep(options) {
  const held = [];
  const steps = [];
  const intercept = ({ role }) => new Promise((release) => held.push({ role, release }));
  let isOver = false;
  const playing = play({ ...options, server: { intercept } });
  playing.catch(() => {}).finally(() => (isOver = true));
  while (!isOver) {
    const before = held.length;
    for (let tick = 0; tick < 10; tick++) {
      await sleep(1);
      for (let turn = 0; turn < 10; turn++) await nextTurn();
    }
    if (before === 0 || held.length > before || isOver) continue;
    steps.push(new Set(held.map(({ role }) => role)));
    for (const { release } of held.splice(0)) release(false);
  }
  return { ...(await playing), steps };
}

/** Every claim, the objection included, takes the clerk. */
const speakers = { ...paraphrasing, objection: (turn) => ({ ...quote(turn.passages[0]), text: "The sign is gone." }) };
const attack = (turn) =>
  reworded({ ...turn.usual, points: [{ target: "stance", ...quote(turn.passages[0]), kind: "reasoning" }] }, turn);
const stepsWith = ({ steps }, role) => steps.flatMap((roles, index) => (roles.has(role) ? index + 1 : []));

// Modules that load lazily would look like an idle client.
beforeAll(() => play({ scripts: cast(["yes", "no", "yes"], speakers), pages: MIXED }));

test("with nothing contested, the judge's early draft makes it 5 steps", async () => {
  const run = await inLockStep({ scripts: cast(AGREED, speakers) });
  expect([run.steps.length, stepsWith(run, "judge"), stepsWith(run, "support")]).toEqual([5, [3], [3, 4, 5]]);
  expect(run.verdict.confidence.level).toBe("HIGH");
});

test("with nothing contested but a claim that fails, it is 6", async () => {
  const draft = (turn) => {
    const claims = [...turn.usual.claims, { ...quote(turn.passages[0]), text: "The toll is gone." }];
    return reworded({ ...turn.usual, claims }, turn);
  };
  const run = await inLockStep({ scripts: cast(AGREED, speakers, { beta: { draft } }) });
  expect([run.steps.length, stepsWith(run, "support")]).toEqual([6, [3, 5, 6]]);
});

test.each([
  [1, 8],
  [2, 10],
  [3, 12],
])("%i contested rounds take %i steps, with the clerk beside each speaker", async (rounds, expected) => {
  const run = await inLockStep({ scripts: cast(["yes", "no", "yes"], { ...speakers, attack }), pages: MIXED, rounds });
  const contested = new Set(run.state.conflicts.filter(({ reply }) => reply).map(({ round }) => round));
  expect([contested.size, run.steps.length]).toEqual([rounds, expected]);
  // Only the parser, the drafts and the judge have no clerk beside them.
  expect(stepsWith(run, "support")).toHaveLength(expected - 3);
});

test.each([
  ["unanimous and sound", AGREED, {}, 2],
  ["divided", ["bootstrap", "bootstrap", "venture capital"], {}, 4],
  [
    "given a new stance",
    ["bootstrap", "borrow", "venture capital"],
    { beta: { revise: amend({ stance: "wait" }) } },
    4,
  ],
])("a panel that is %s takes its steps", async (_, stances, own, expected) => {
  const run = await inLockStep({ protocol: "panel", scripts: cast(stances, {}, own) });
  expect(run.steps).toHaveLength(expected);
});
