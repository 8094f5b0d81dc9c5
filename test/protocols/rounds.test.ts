import { describe, expect, test } from "vitest";
import { byId } from "../../src/record/state.ts";
import { amend, PAGES, play, selfContained } from "../support/debates.ts";
import {
  AGREED,
  callsOf,
  cast,
  codesOf,
  eventsOf,
  fail,
  hunch,
  MIXED,
  noPoints,
  quote,
  ruling,
  seatOf,
  shown,
  summary,
} from "./support.ts";

const SPLIT = ["yes", "no", "yes"];
const attackWith = (point) => amend((turn) => ({ points: [{ target: "stance", ...point(turn) }] }));
const replying = (reply) =>
  amend((turn) => ({ replies: Object.fromEntries(Object.keys(turn.usual.replies).map((id) => [id, reply(turn)])) }));
const claimId = ({ prompt }, word) => new RegExp(`\\[(C\\d+)\\] [^\\n]*${word}`).exec(prompt)[1];
const stops = ({ verdict }) => verdict.rounds.map(({ stop, roleSwitch }) => stop ?? roleSwitch?.code ?? "go on");
/** The fact base sees `first`, and every later search finds `later`. */
const staged = (first, later) => {
  let searches = 0;
  return () => (searches++ < 2 ? first : later);
};

test("an easy, well-sourced fact is HIGH in one round, with no defence", async () => {
  const run = await play({ scripts: cast(AGREED) });
  expect(summary(run)).toEqual(["decided", "yes", "HIGH"]);
  expect(stops(run)).toEqual(["consensus"]);
  expect(eventsOf(run, "attacked").map(({ attacks }) => attacks)).toEqual([[], []]);
  expect([...callsOf(run, "defence"), ...callsOf(run, "vote")]).toEqual([]);
});

describe("an attack", () => {
  test("follows a search for the disputed claims and the speaker's own query, recorded under each attacker", async () => {
    const run = await play({ scripts: cast(AGREED, { draft: amend({ search: "Harwick weight limit" }) }) });
    const { seats, claims, searches } = run.state;
    const defender = seats.find(({ role }) => role === "defender");
    const disputed = claims.filter(({ speaker }) => speaker === defender.id).map(({ text }) => text);
    for (const { id } of seats.filter((seat) => seat !== defender))
      expect(searches.filter(({ by }) => by === id).map(({ query }) => query)).toEqual([
        ...disputed,
        "Harwick weight limit",
      ]);
  });

  test("on the facts is struck out unless it cites this round's searches", async () => {
    const draft = amend({ search: "anything new", claims: [hunch("Probably.")] });
    const attack = attackWith((turn) => quote(shown(turn, "banned")));
    const run = await play({ scripts: cast(AGREED, { draft, attack }), pages: staged(MIXED, []), rounds: 1 });
    expect(run.state.conflicts).toMatchObject(Array(2).fill({ struck: true, reply: null, ruling: null }));
    expect(byId(run.state.claims, run.state.conflicts[0].claim).mark).toBe("unsupported");
    expect(callsOf(run, "defence")).toEqual([]);
  });

  test("by reasoning needs no search, and is ignored when it is repeated", async () => {
    const point = { target: "premise", ...hunch("Bridges close often, see https://made-up.example/x.") };
    const attack = amend(({ usual }) => ({ points: [point, ...usual.points] }));
    const { state } = await play({ scripts: cast(SPLIT, { attack }), pages: MIXED, rounds: 2 });
    expect([state.rounds.length, state.switched]).toEqual([2, false]);
    expect(state.conflicts.filter(({ aim }) => aim === "premise")).toMatchObject(
      Array(2).fill({ round: 1, struck: false }),
    );
  });

  test("that is true but irrelevant wins nothing, even with the judge on its side", async () => {
    const attack = attackWith((turn) => ({ ...quote(shown(turn, "green")), kind: "reasoning" }));
    const pages = [...PAGES.yes, ...PAGES.beside];
    const run = await play({ scripts: cast(AGREED, { attack, judge: ruling("attack") }), pages });
    expect(byId(run.state.claims, run.state.conflicts[0].claim).mark).toBe("supported");
    expect(run.state.conflicts[0].ruling).toMatchObject({ winner: "defence", corrected: true });
    expect(summary(run)).toEqual(["decided", "yes", "HIGH"]);
  });
});

describe("the defence", () => {
  test.each(["rebut", "partly"])("closes a conflict when it answers %s with a standing claim", async (answer) => {
    const defence = replying((turn) => ({ answer, ...quote(shown(turn, "reopened")) }));
    const { state } = await play({ scripts: cast(SPLIT, { defence }), pages: MIXED, rounds: 1 });
    expect(state.conflicts[0].reply).toEqual({ answer, claim: expect.any(String) });
    expect(state.rounds[0]).toMatchObject({ openConflicts: [], concessions: [] });
    expect(state.searches.some(({ by }) => by === state.conflicts[0].defender)).toBe(true);
  });

  test("leaves it open with no grounds", async () => {
    const defence = replying(() => ({ answer: "rebut", ...hunch("I disagree.") }));
    const { state } = await play({ scripts: cast(SPLIT, { defence }), pages: MIXED, rounds: 1 });
    expect(state.rounds[0].openConflicts).toContain("X1");
  });

  test("by conceding earns its move, and leaves nothing unresolved", async () => {
    const run = await play({ scripts: cast(["yes", "no"]) });
    const { conflicts, moves, agreed } = run.verdict;
    expect(moves).toMatchObject([{ seat: seatOf(run, "beta").id, to: "yes", earned: true }]);
    expect(seatOf(run, "beta").position).toContain("yes");
    for (const { reply, ruling } of conflicts) expect([reply.answer, ruling.winner]).toEqual(["concede", "attack"]);
    expect(agreed.map((id) => byId(run.state.claims, id).text)).toContain(
      byId(run.state.claims, conflicts[0].claim).text,
    );
    expect(summary(run)).toEqual(["decided", "yes", "HIGH"]);
  });
});

describe("a ballot", () => {
  const turning = (fields) =>
    play({ scripts: cast(SPLIT, noPoints, { beta: { attack: amend((turn) => ({ points: [], ...fields(turn) })) } }) });

  test("moves when it names a claim that backs the new stance", async () => {
    const run = await turning((turn) => ({ stance: "yes", because: claimId(turn, "reopened") }));
    expect(run.verdict.moves).toMatchObject([{ from: "no", to: "yes", earned: true }]);
    expect(run.verdict.confidence).toMatchObject({ blindAgreement: 67, agreement: 100 });
  });

  test("stays when it only follows the others", async () => {
    const run = await turning(() => ({ stance: "yes", because: "none" }));
    expect(run.verdict.moves[0]).toMatchObject({ to: "yes", earned: false });
    expect(run.verdict).toMatchObject({ stopReason: "deadlock", confidence: { agreement: 67, level: "MEDIUM" } });
  });

  test("may abstain, or add a stance", async () => {
    const abstained = await turning(() => ({ stance: "cannot tell" }));
    expect(abstained.verdict.seats.map(({ lastStance }) => lastStance).sort()).toEqual([null, "yes", "yes"]);
    const added = await turning((turn) => ({
      stance: "at night",
      because: claimId(turn, "reopened"),
    }));
    expect(added.verdict.moves[0]).toMatchObject({ to: "at night", earned: true });
  });

  test("may withdraw the speaker's own claims, and no one else's", async () => {
    const run = await turning(() => ({ withdraw: ["C1", "C2", "C3", "C4", "C5"] }));
    const withdrawn = run.state.claims.filter(({ withdrawn }) => withdrawn);
    expect(withdrawn.map(({ speaker }) => speaker)).toEqual([seatOf(run, "beta").id]);
  });

  test("on a self-contained question moves by naming the error", async () => {
    const attack = amend({ points: [], stance: "yes", error: "I misread the sign." });
    const run = await play({ scripts: cast(SPLIT, selfContained, { beta: { attack } }) });
    expect(run.verdict.moves).toMatchObject([{ earned: true, because: "I misread the sign." }]);
    expect(summary(run)).toEqual(["decided", "yes", "MEDIUM"]);
  });
});

describe("the last vote", () => {
  const persuaded = { beta: { vote: amend((turn) => ({ stance: "yes", because: claimId(turn, "reopened") })) } };

  test("is cast by those who have not heard the defence, and counts", async () => {
    const run = await play({ scripts: cast(SPLIT, {}, persuaded), pages: MIXED, rounds: 1 });
    const defender = run.state.seats.find(({ role }) => role === "defender");
    const voters = new Set(callsOf(run, "vote").map(({ model }) => `compat:${model}`));
    expect([...voters].sort()).toEqual(run.state.setup.models.filter((model) => model !== defender.model));
    expect(run.verdict.rounds[0].tally.agreement).toBe(100);
  });

  test("that is an earned move breaks a deadlock, so the rounds go on", async () => {
    const attack = attackWith(({ prompt }) => hunch(`I have ${prompt.length} doubts.`));
    const vote = amend((turn) =>
      turn.usual.stance === "yes" ? { stance: "no", because: claimId(turn, "banned") } : {},
    );
    const stuck = await play({ scripts: cast(SPLIT, { attack }), pages: MIXED });
    const moved = await play({ scripts: cast(SPLIT, { attack, vote }), pages: MIXED });
    expect(stuck.verdict.stopReason).toBe("deadlock");
    expect(moved.verdict.rounds[stuck.verdict.rounds.length - 1]).toMatchObject({ progress: true, stop: null });
  });
});

describe("the rounds", () => {
  test("switch roles once, for good, and end in a deadlock that is not consensus", async () => {
    const run = await play({ scripts: cast(SPLIT), pages: MIXED });
    const [before, after, ...others] = eventsOf(run, "cast");
    const holder = ({ roles }, wanted) => roles.find(({ role }) => role === wanted).seat;
    expect([holder(after, "prosecutor"), holder(after, "defender"), others]).toEqual([
      holder(before, "defender"),
      holder(before, "prosecutor"),
      [],
    ]);
    expect(run.verdict.stopReason).toBe("deadlock");
    expect(summary(run)).toEqual(["conditional", null, "LOW"]);
  });

  test("stop at --rounds", async () => {
    expect(stops(await play({ scripts: cast(SPLIT), pages: MIXED, rounds: 1 }))).toEqual(["exhausted"]);
  });

  test("stop at five, though every round makes progress", async () => {
    const waver = amend((turn) => ({
      points: [],
      stance: turn.usual.stance === "yes" ? "no" : "yes",
      because: claimId(turn, turn.usual.stance === "yes" ? "banned" : "reopened"),
    }));
    const run = await play({ scripts: cast([...SPLIT, "no"], { attack: waver }), pages: MIXED });
    expect(run.verdict.rounds.map(({ progress }) => progress)).toEqual(Array(5).fill(true));
    expect(run.verdict.stopReason).toBe("exhausted");
  });

  test("stop on substantial consensus", async () => {
    const run = await play({ scripts: cast([...AGREED, "yes", "no"], noPoints), rounds: 1 });
    expect([stops(run), run.verdict.confidence.level]).toEqual([["substantial-consensus"], "MEDIUM"]);
  });

  test("put a witness in the place of a lost prosecutor", async () => {
    const run = await play({ scripts: cast(["yes", "no", "yes", "maybe", "no", "yes"]), pages: MIXED, rounds: 1 });
    const prosecutor = run.state.seats.find(({ role }) => role === "prosecutor").model.replace("compat:", "");
    const scripts = cast(["yes", "no", "yes", "maybe", "no", "yes"], {}, { [prosecutor]: { attack: fail } });
    const again = await play({ scripts, pages: MIXED, rounds: 2 });
    const { roles } = eventsOf(again, "cast").at(-1);
    expect(roles.map(({ role }) => role).sort()).toEqual(["defender", "prosecutor", "witness", "witness", "witness"]);
    expect(roles.map(({ seat }) => seat)).not.toContain(seatOf(again, prosecutor).id);
    expect(codesOf(again.state.warnings)).toEqual(["seat-lost"]);
  });
});

describe("retrials", () => {
  const WORDS = "bridge reopened to lorries after its deck was rebuilt";

  test("weak evidence is searched for once more and checked again", async () => {
    const draft = amend({ claims: [{ passages: [], text: WORDS, kind: "fact" }] });
    const run = await play({ scripts: cast(AGREED, { draft }) });
    const [before] = eventsOf(run, "checked");
    expect(before.marks[0]).toMatchObject({ claim: "C1", mark: "unsupported" });
    expect(run.verdict.retrials[0]).toEqual({ kind: "evidence", skipped: null });
    expect(run.state.claims[0]).toMatchObject({ cited: [], mark: "supported", markedBy: "clerk" });
    expect(run.verdict.scores).toMatchObject({ accuracy: 100, evidence: 70 });
  });

  test("a quotation from a poor source can gain a better one, and never loses its mark", async () => {
    const forum = { url: "https://reddit.com/r/harwick", text: "The Harwick bridge reopened to lorries." };
    const retried = async (support) => {
      const pages = staged(
        [forum],
        [{ url: "https://roads.gov/", text: "Work is over: the reopened Harwick bridge takes lorries." }],
      );
      const { verdict } = await play({ scripts: cast(AGREED, { support }), pages });
      return [verdict.claims[0].mark, verdict.scores.evidence];
    };
    expect(await retried(amend(({ usual }) => (usual.claim2 ? {} : { claim1: "supported", basis1: ["b"] })))).toEqual([
      "supported",
      100,
    ]);
    expect(await retried(amend(({ usual }) => (usual.claim2 ? {} : { claim1: "contradicted" })))).toEqual([
      "supported",
      40,
    ]);
  });

  test("the evidence retrial takes at most six claims", async () => {
    const draft = (name) =>
      amend({ claims: ["one", "two", "three"].map((word) => ({ passages: [], text: `${name} ${word}.` })) });
    const own = { alpha: { draft: draft("Red") }, beta: { draft: draft("Blue") }, gamma: { draft: draft("Green") } };
    const { state } = await play({ scripts: cast(AGREED, {}, own) });
    expect(state.searches.filter(({ round, by }) => round > 0 && by === null)).toHaveLength(6);
  });

  /** Two seats come to agree on one and the same source. */
  const leaning = (options = {}) => {
    const attack = amend((turn) => ({ stance: "yes", because: claimId(turn, "reopened"), points: [] }));
    return play({ scripts: cast(SPLIT, { attack }), pages: PAGES.yes.slice(0, 1), ...options });
  };

  test("low independence brings one more round, with the roles switched", async () => {
    const run = await leaning();
    expect(stops(run)).toEqual(["consensus", "consensus"]);
    expect(run.verdict.retrials).toEqual([{ kind: "independence", skipped: null }]);
    expect(eventsOf(run, "cast").map(({ reason }) => reason?.code)).toEqual([undefined, "switch-retrial"]);
  });

  test.each([
    ["retrial-no-round", () => leaning({ rounds: 1 })],
    ["retrial-unanimous", () => play({ scripts: cast(AGREED) })],
    ["retrial-self-contained", () => play({ scripts: cast(AGREED, selfContained) })],
    ["retrial-nothing-to-search", () => play({ scripts: cast(AGREED), search: "none" })],
  ])("one that cannot help is reported as due: %s", async (code, start) => {
    const { verdict } = await start();
    expect(verdict.retrials.at(-1)).toMatchObject({ kind: "independence", skipped: { code } });
    expect(verdict.rounds).toHaveLength(1);
  });
});
