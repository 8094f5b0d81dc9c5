import { describe, expect, test } from "vitest";
import { amend, PAGES, play, RECENTLY } from "../support/debates.ts";
import { AGREED, callsOf, cast, codesOf, noPoints, quote, shown, summary } from "./support.ts";

const site = (name, text, date = RECENTLY) => ({ url: `https://${name}.example/`, title: name, text, date });

describe("a clerk's support", () => {
  /** The mark of a claim that the clerk supports, and whose figures it vouches for when asked. */
  async function markOf(text, passages, vouches = true) {
    const pages = passages.map((words, index) => site("abc"[index], `Harwick bridge lorries: ${words}`));
    const draft = amend((turn) => ({ claims: [{ passages: turn.passages.map(({ id }) => id), text, kind: "fact" }] }));
    const support = amend(({ data }) => {
      const id = data.items.find((item) => item.text === text)?.id;
      return id ? { [id]: "supported", [id.replace("claim", "figures")]: vouches } : {};
    });
    const { state } = await play({ scripts: cast(["yes"], { draft, support }), pages, rounds: 1 });
    return state.claims[0].mark;
  }

  test.each([
    ["Two small studies were positive.", "A small study found a benefit.", "Another small trial found one too."],
    ["The survey stopped 271 drivers.", "Of those stopped, 54/271 had no permit."],
    ["The deck is broken three ways.", "The deck is cracked, rusted and sagging."],
    ["It carried 48,250 lorries.", "Im Mai fuhren 48.250 Lastwagen über die Brücke, also 2,5 % mehr."],
    ["It carried 48,250 lorries.", "It carried 48 250 lorries in May."],
  ])("is kept for %j", async (text, ...passages) => {
    expect(await markOf(text, passages)).toBe("supported");
  });

  test.each([
    ["Its lamps draw 5 MW.", "The lamps draw 5 kW."],
    ["Its deck flexes 5 mZb.", "The deck flexes 5 kZb."],
    ["The dose is 1,250 mg.", "The dose that the label gives is 1.250 mg."],
  ])("is lost for %j", async (text, ...passages) => {
    expect(await markOf(text, passages)).toBe("partial");
  });

  test("is lost for another plural, unless the clerk says that it counts the same", async () => {
    expect(await markOf("It spans 5 furlongs.", ["It spans 5 leagues."], false)).toBe("partial");
    expect(await markOf("It holds 5 trucks.", ["It holds 5 wagons."])).toBe("supported");
  });
});

describe("a caveat", () => {
  const NIGHT = "Lorries are banned from the Harwick bridge on the night of the regatta.";
  const pages = [...PAGES.yes, site("regatta", NIGHT)];
  const pool = () => ({ same: [], conflicts: [] });
  const caveatsIn = ({ verdict }) =>
    verdict.claims.filter(({ id }) => verdict.caveats.includes(id)).map(({ text }) => text);

  test("that the seats make themselves leaves a unanimous answer HIGH, after one round", async () => {
    const draft = amend((turn) => ({ claims: [...turn.usual.claims, quote(shown(turn, "regatta"))] }));
    const run = await play({ scripts: cast(AGREED, { ...noPoints, draft, pool }), pages });
    expect([...summary(run), run.verdict.rounds.length]).toEqual(["decided", "yes", "HIGH", 1]);
    expect(caveatsIn(run)).toEqual([NIGHT]);
  });

  const objection = (turn) => quote(shown(turn, "regatta"));
  const redraft = amend((turn) => ({ stance: "yes", sentences: [quote(shown(turn, "reopened")), objection(turn)] }));

  test("that the judge takes from the advocate leaves it HIGH", async () => {
    const run = await play({ scripts: cast(AGREED, { ...noPoints, objection, redraft, pool }), pages });
    expect([...summary(run), run.verdict.objection.sustained]).toEqual(["decided", "yes", "HIGH", true]);
    expect(run.verdict.answer).toContain(NIGHT);
  });

  test("is none if it contradicts what backs the answer", async () => {
    const run = await play({ scripts: cast(AGREED, { ...noPoints, objection, redraft }), pages });
    expect([run.verdict.confidence.level, caveatsIn(run)]).toEqual(["LOW", []]);
  });
});

test("labels that can both be right are not rivals", async () => {
  const parse = amend({ type: "decision" });
  const playing = (relation) => {
    const bearing = amend(({ data }) =>
      Object.fromEntries(
        data.pairs.flatMap((pair, at) => (pair.includes("cross") ? [[`pair${at + 1}`, relation]] : [])),
      ),
    );
    const scripts = cast(["cross", "wait, then cross by noon", "cross"], { ...noPoints, parse, bearing });
    for (const script of Object.values(scripts)) script.sideOf = (text) => (/reopened/.test(text) ? "cross" : null);
    return play({ scripts, rounds: 1 });
  };
  const [compatible, different] = [await playing("compatible"), await playing("different")];
  expect([compatible.verdict.outcome, compatible.verdict.confidence.agreement]).toEqual(["decided", 100]);
  expect(different.verdict.confidence.agreement).toBe(67);
});

test("a fact that one seat finds late reaches the judge, with its passage", async () => {
  const LATE = "The reopened Harwick bridge takes no lorry wider than the old tollgate.";
  const draft = amend({ search: "tollgate" });
  const attack = amend((turn) => ({
    points: [],
    claims: shown(turn, "tollgate") ? [quote(shown(turn, "tollgate"))] : [],
  }));
  const pages = (query) => (query === "tollgate" ? [site("tolls", LATE)] : PAGES.yes);
  const own = { draft, attack };
  // Two of three seats attack, so one of these two does.
  const run = await play({ scripts: cast(AGREED, noPoints, { beta: own, gamma: own }), pages });
  expect(callsOf(run, "draft").filter(({ prompt }) => prompt.includes(LATE))).toEqual([]);
  const { claims, passages } = callsOf(run, "judge").at(-1).data;
  expect([claims, passages].map((all) => all.some(({ text }) => text === LATE))).toEqual([true, true]);
});

test.each([
  ["Is the Harwick bridge open to lorries?", "MEDIUM"],
  ["Was the Harwick bridge open to lorries?", "HIGH"],
])("old pages alone give %j at most %s", async (question, level) => {
  const pages = PAGES.yes.map((page) => ({ ...page, date: "2019-03-01" }));
  const run = await play({ question, scripts: cast(AGREED), pages });
  expect([run.verdict.confidence.level, codesOf(run.state.decision.reasons).includes("old-sources")]).toEqual([
    level,
    level === "MEDIUM",
  ]);
});

test("a point for an answer that no seat holds is a caveat, and makes no rival", async () => {
  const bearing = amend(({ data }) => {
    const id = data.items.find(({ text }) => text.includes("green"))?.id;
    const row = data.stances.map((stance, at) => [`answer${at + 1}`, stance === "no" ? "for" : "beside"]);
    return id ? { [id]: Object.fromEntries(row) } : {};
  });
  const draft = amend((turn) => ({ claims: [...turn.usual.claims, quote(shown(turn, "green"))] }));
  const scripts = cast(AGREED, { parse: amend({ options: ["yes", "no"] }), draft, bearing });
  const run = await play({ scripts, pages: [...PAGES.yes, ...PAGES.beside] });
  expect([...summary(run), run.verdict.conflicts, run.verdict.caveats.length]).toEqual([
    "decided",
    "yes",
    "HIGH",
    [],
    1,
  ]);
});

test("sources that disagree bar HIGH, though the seats withdraw the other version", async () => {
  const draft = amend((turn) => ({ claims: [...turn.usual.claims, quote(shown(turn, "banned"))] }));
  const givingUp = amend({ points: [], withdraw: ["C3", "C6", "C9"] });
  const scripts = cast(AGREED, { draft, attack: givingUp, defence: givingUp, vote: givingUp });
  const run = await play({ scripts, pages: [...PAGES.yes, PAGES.no[0]] });
  expect(run.state.claims.filter(({ withdrawn }) => withdrawn).length).toBeGreaterThan(1);
  expect(summary(run)).toEqual(["decided", "yes", "MEDIUM"]);
});

test("a checked objection that opposes nothing is kept as a caveat", async () => {
  const scripts = cast(AGREED, { objection: (turn) => quote(shown(turn, "green")) });
  const run = await play({ scripts, pages: [...PAGES.yes, ...PAGES.beside] });
  expect([...summary(run), run.verdict.caveats]).toEqual(["decided", "yes", "HIGH", [run.verdict.objection.claim]]);
});
