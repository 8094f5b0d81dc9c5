import fc from "fast-check";
import { expect, test } from "vitest";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { hashOf } from "../../src/record/hash.ts";
import { sourceOf } from "../../src/record/state.ts";
import { scriptedModel } from "../../src/testing/scripted.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { PAGES, play, seat } from "../support/debates.ts";
import { eventsOf, hunch, MIXED, paraphrasing, quote, reworded } from "./support.ts";

const STANCES = ["yes", "no", "cannot tell", "only at night"];
const ALL_PAGES = [...MIXED, ...PAGES.beside];

/** A pure function of the salt and the prompt, so that equal requests get equal replies in any run. */
function dice(salt, { role, prompt }) {
  let throws = 0;
  return (choices) => choices[Number.parseInt(hashOf([salt, role, prompt, throws++]).slice(0, 6), 16) % choices.length];
}

/** Replies that are valid, and otherwise do as they please. */
function erratic(salt, makers) {
  const reply = (make) => (turn) => {
    const pick = dice(salt, turn);
    const claim = () => {
      const passage = pick([...turn.passages, ...turn.passages, undefined]);
      if (!passage) return { ...hunch(`Doubt ${pick([..."abcdef"])} remains.`), quote: turn.passages[0]?.id };
      return {
        ...quote(passage),
        quote: passage.id,
        ...pick([{}, {}, {}, { text: "It was never built." }, { passages: ["P99"] }]),
      };
    };
    const ids = [...turn.prompt.matchAll(/\[(C\d+)\]/g)].map(([, id]) => id);
    const fields = { ...turn.usual, ...make({ pick, claim, ids, usual: turn.usual }) };
    if (turn.role === "vote" && pick([..."abcdefgh"]) === "a") return "";
    return pick([true, false]) ? fields : reworded(fields, turn);
  };
  return Object.fromEntries(Object.entries(makers).map(([role, make]) => [role, reply(make)]));
}

const each = (object, value) => Object.fromEntries(Object.keys(object).map((key) => [key, value()]));

const ballot = ({ pick, ids, usual }) => ({
  stance: pick([usual.stance, usual.stance, pick(STANCES)]),
  because: pick(["none", "mine", ...ids]),
  error: pick(["", "I miscounted."]),
  withdraw: pick([[], [], [], ids.slice(0, 3)]),
});

const rulings = ({ pick, usual }) => ({
  rulings: each(usual.rulings, () => ({ reason: "So.", winner: pick(["attack", "defence", "draw", "both"]) })),
});

function scriptsOf({ salt, stances, selfContained }) {
  const jurors = erratic(salt, {
    // Not by the prompt, which differs when the parser writes in halves.
    parse: () => ({ selfContained, stakes: salt % 2 ? "low" : "high" }),
    judge: rulings,
    expert: rulings,
    objection: ({ claim }) => claim(),
    review: ({ pick }) => ({ accepted: pick([true, false]) }),
    redraft: ({ pick, usual }) => ({ stance: pick([usual.stance, "it depends"]) }),
  });
  const debater = (index) =>
    erratic([salt, index], {
      draft: ({ claim, usual }) => ({
        claims: [...usual.claims, claim()],
        position: `Private position ${index}.`,
      }),
      attack: (turn) => ({
        ...ballot(turn),
        points: turn.pick([[], turn.usual.points, [{ target: turn.pick(["premise", ...turn.ids]), ...turn.claim() }]]),
      }),
      defence: (turn) => ({
        ...ballot(turn),
        replies: each(turn.usual.replies, () => ({
          answer: turn.pick(["rebut", "partly", "concede"]),
          ...turn.claim(),
        })),
      }),
      vote: ballot,
    });
  return Object.fromEntries(
    stances.map((stance, index) => [
      `model${index}`,
      seat(stance, { ...jurors, ...debater(index), support: paraphrasing.support }),
    ]),
  );
}

const scenarios = (fewestModels = 1) =>
  fc.record({
    salt: fc.nat(),
    seed: fc.nat(),
    stances: fc.array(fc.constantFrom("yes", "no", ...STANCES), { minLength: fewestModels, maxLength: 5 }),
    selfContained: fc.constantFrom(false, false, false, false, true),
    pages: fc.oneof(fc.constant(ALL_PAGES), fc.subarray(ALL_PAGES)),
    rounds: fc.constantFrom(1, 2, 3, 5, 5),
  });

/** A page that only this query finds, so that later searches bring passages that the fact base lacks. */
function pageFor(query) {
  const tag = hashOf(query).slice(0, 6);
  const words = query.match(/\w+/g).slice(-12).join(" ");
  return { url: `https://${tag}.example/`, text: `Note ${tag} is about ${words}.` };
}

async function playOut({ seed, pages, rounds, ...scenario }, options = {}) {
  const search = (query) => [...pages, pageFor(query)];
  const run = await play({ scripts: scriptsOf(scenario), seed, pages: search, rounds, ...options });
  expect((await verifyRun(fromPortable(toPortable(run.entries), "run.json"))).problems).toEqual([]);
  return run;
}

const holds = (arbitrary, numRuns, check) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed: 20, numRuns, endOnFailure: true });

/** All that was argued and decided, without who served on the jury or what it cost. */
const substance = ({ verdict, state }) => ({
  decision: state.decision,
  answer: verdict.answer,
  claims: verdict.claims,
  conflicts: verdict.conflicts,
  rounds: verdict.rounds,
  moves: verdict.moves,
});

test("whatever the models say, a run keeps its bounds and its evidence is real", async () => {
  const seen = new Set();
  await holds(scenarios(), 20, async (scenario) => {
    const run = await playOut(scenario);
    const { verdict, state, calls } = run;
    seen.add(verdict.outcome).add(verdict.stopReason);

    expect(verdict.rounds.length).toBeGreaterThanOrEqual(1);
    expect(verdict.rounds.length).toBeLessThanOrEqual(scenario.rounds);
    const switches = eventsOf(run, "cast").filter(({ reason }) => reason?.code.startsWith("switch-"));
    expect(switches.length).toBeLessThanOrEqual(1);
    expect(new Set(verdict.retrials.map(({ kind }) => kind)).size).toBe(verdict.retrials.length);
    expect(verdict.conflicts.filter(({ struck, ruling }) => !struck && !ruling)).toEqual([]);

    for (const { role, prompt } of calls)
      if (role === "draft") expect(prompt).not.toMatch(/Private position|Put another way|Doubt \w|never built/);
    const served = [...ALL_PAGES, ...run.queries.map(pageFor)];
    for (const { id, text } of verdict.passages) {
      expect(served.find(({ url }) => url === sourceOf(state, id).location).text).toContain(text);
      expect(
        calls.some(({ prompt }) => prompt.includes(text)),
        `${id} was never shown`,
      ).toBe(true);
    }
    const stored = verdict.passages.map(({ id }) => id);
    expect(verdict.claims.flatMap(({ passages }) => passages).filter((id) => !stored.includes(id))).toEqual([]);

    if (verdict.outcome !== "decided") expect(verdict.confidence.level).toBe("LOW");
    if (verdict.outcome === "conditional") expect(verdict.stance).toBeNull();
    if (verdict.confidence.level === "HIGH") expect(verdict.confidence.agreement).toBe(100);
  });
  // The scripts are only worth something if they reach the ways that a run can go.
  expect([...seen]).toEqual(expect.arrayContaining(["decided", "conditional", "unverified", "deadlock", "exhausted"]));
});

test("the order of the seats and of the replies changes no score or verdict", () =>
  holds(scenarios(3), 5, async (scenario) => {
    const models = scenario.stances.map((_, index) => `compat:model${index}`).reverse();
    const delayMs = ({ model, prompt }) => dice(model, { role: "delay", prompt })([0, 3, 8]);
    const [plain, shuffled] = [await playOut(scenario), await playOut(scenario, { models, server: { delayMs } })];
    expect(substance(shuffled)).toEqual(substance(plain));
  }));

test("looking ahead never changes a verdict", async () => {
  let extraCalls = 0;
  await holds(scenarios(), 6, async (scenario) => {
    // Models on this machine are given no speculative work.
    const playOn = (local) => {
      const models = Object.entries(scriptsOf(scenario)).map(([name, script]) => ({
        ...scriptedModel(name, script),
        local,
      }));
      return playOut(scenario, { models });
    };
    const [ahead, plain] = [await playOn(false), await playOn(true)];
    expect(substance(ahead)).toEqual(substance(plain));
    extraCalls += ahead.verdict.usage.calls - plain.verdict.usage.calls;
  });
  expect(extraCalls).toBeGreaterThan(0);
});

test("small models keep the same bounds, in both protocols", async () => {
  const outcomes = new Set();
  await holds(fc.tuple(scenarios(), fc.boolean()), 12, async ([scenario, isPanel]) => {
    const scripts = Object.entries(scriptsOf(scenario)).slice(0, 3);
    const models = scripts.map(([name, script]) => scriptedModel(name, { ...script, small: true }));
    const { verdict } = await playOut(scenario, { models, protocol: isPanel ? "panel" : "colosseum" });
    outcomes.add(`${verdict.protocol} ${verdict.outcome}`);
    expect(verdict.rounds.length).toBeLessThanOrEqual(scenario.rounds);
    if (verdict.outcome !== "decided") expect(verdict.confidence.level).toBe("LOW");
  });
  expect([...outcomes]).toEqual(expect.arrayContaining(["colosseum decided", "panel decided"]));
});
