import { describe, expect, test } from "vitest";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { hashEntry } from "../../src/record/hash.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { amend, PAGES, play, sampleRuns, seat, selfContained } from "../support/debates.ts";

const objector = {
  objection: ({ passages }) => {
    const { id, text } = passages.find((passage) => passage.text.includes("banned"));
    return { passages: [id], text, kind: "fact" };
  },
};
const unfounded = {
  draft: amend({ claims: [{ passages: ["P1"], text: "The bridge is made of cheese.", kind: "fact" }] }),
};
const MORE = {
  overturned: {
    scripts: { alpha: seat("yes"), beta: seat("yes", objector), gamma: seat("yes") },
    pages: (query) => (query.includes("The answer is") ? PAGES.no : PAGES.yes),
  },
  retried: { scripts: { alpha: seat("yes", unfounded), beta: seat("yes", unfounded), gamma: seat("no") } },
  arithmetic: { scripts: { alpha: seat("4", selfContained), beta: seat("4"), gamma: seat("5") } },
  "panel with a clerk that fails by one wrong merge": {
    protocol: "panel",
    scripts: { alpha: seat("bootstrap", { bearing: amend({ pair3: "same" }) }), beta: seat("self-fund") },
  },
};
const runs = await sampleRuns();
for (const [name, sample] of Object.entries(MORE)) runs[name] = (await play(sample)).entries;

const exported = (name) => JSON.parse(JSON.stringify(toPortable(runs[name])));

/** What `verify` says of a file, whether it can be read or not. */
async function complaints(file) {
  try {
    return (await verifyRun(fromPortable(file, "run.json"))).problems.map(({ place, fault }) => `${place}: ${fault}`);
  } catch (error) {
    return [error.message];
  }
}

function* leaves(value, place = "") {
  for (const [key, item] of Object.entries(value)) {
    const here = Array.isArray(value) ? `${place}[${key}]` : `${place && `${place}.`}${key}`;
    if (typeof item === "object" && item !== null) yield* leaves(item, here);
    else yield { place: here, holder: value, key };
  }
}

const SWAPS = { HIGH: "LOW", MEDIUM: "HIGH", LOW: "HIGH", attack: "draw", defence: "draw", draw: "attack" };
function changed(value) {
  if (typeof value === "number") return value + 1;
  return typeof value === "boolean" ? !value : (SWAPS[value] ?? `${value} or not`);
}

/** Changes each matching leaf in turn, and returns the places at which `isCaught` is false. */
async function missed(file, wanted, isCaught) {
  const places = [...leaves(file)].filter(({ place }) => wanted.test(place));
  expect(places.length).toBeGreaterThan(0);
  const uncaught = [];
  for (const { place, holder, key } of places) {
    const original = holder[key];
    holder[key] = changed(original);
    if (!(await isCaught(place))) uncaught.push(place);
    holder[key] = original;
  }
  return uncaught;
}

/** The file as a careful editor would leave it: hashes and top level made afresh from the edited events. */
function resealed({ events }) {
  const entries = [];
  for (const [index, { at, event }] of events.entries()) {
    const entry = { seq: index + 1, at, event };
    entries.push({ ...entry, hash: hashEntry(entries.at(-1)?.hash, entry) });
  }
  return toPortable(entries);
}

const indexOf = (file, type) => file.events.findIndex(({ event }) => event.type === type);

test.each(Object.keys(runs))("the %s run verifies, and reads back as it was", async (name) => {
  const run = fromPortable(exported(name), "run.json");
  expect(await verifyRun(run)).toMatchObject({ ok: true, depth: "full", problems: [] });
  expect((await verifyRun(run)).decisions).toBeGreaterThan(4);
  expect(run.entries).toEqual(runs[name]);
});

test("the runs hold every kind of decision", async () => {
  const events = Object.values(runs).flatMap((entries) => entries.map(({ event }) => event));
  expect(events.some(({ objection }) => objection?.sustained)).toBe(true);
  expect(events.some(({ retrial }) => retrial?.kind === "evidence" && !retrial.skipped)).toBe(true);
  expect(events.some(({ misses, passed }) => misses === 1 && !passed)).toBe(true);
  expect(events.some(({ moves }) => moves?.length)).toBe(true);
  expect(events.some(({ rulings }) => rulings?.length)).toBe(true);
});

describe("a plain edit", async () => {
  const SCORE_BALLOT_OR_QUOTATION =
    /\.scores\.|\.(agreement|independence|level|leader|stance|newStance|from|to|winner|mark)$|(excerpts|passages|claims|sentences)\[\d+\]\.text$|\.claim\.text$/;

  test.each(["contested", "panel"])("of any leaf at the top level of the %s run is named exactly", async (name) => {
    const file = exported(name);
    const named = async (place) => (await complaints(file)).some((line) => line.startsWith(`${place}: `));
    expect(await missed(file, /^(?!events|formatVersion)/, named)).toEqual([]);
  });

  test.each(["contested", "panel"])(
    "of any score, ballot or quotation in the %s run's events is placed",
    async (name) => {
      const file = exported(name);
      const placed = async (place) => (await complaints(file)).some((line) => line.includes(place.split(".")[0]));
      expect(await missed(file, new RegExp(`^events.*(${SCORE_BALLOT_OR_QUOTATION.source})`), placed)).toEqual([]);
    },
  );

  test.each([
    ["a dropped event", (file) => file.events.splice(indexOf(file, "called"), 1), /events\[\d+\]: .* its hash/],
    ["a dropped ending", (file) => file.events.pop(), /damaged.*no verdict/],
    ["a dropped field", (file) => delete file.dissent, /^dissent: It says nothing/],
    ["an added field", (file) => Object.assign(file, { approved: true }), /^approved: /],
    ["a field added to an event", (file) => Object.assign(file.events[1].event, { x: 1 }), /^events\[1\]\.event\.x: /],
    ["a time", (file) => Object.assign(file.events[2], { at: "soon" }), /events\[2\].*no date/],
  ])("is caught: %s", async (_, edit, message) => {
    const file = exported("easy");
    edit(file);
    expect((await complaints(file)).join("\n")).toMatch(message);
  });
});

describe("an edit with the hashes and the top level made afresh", async () => {
  const DERIVED =
    /^events\[\d+\]\.event\.((tally|moves|close|retrial|decision|jury|referred|seats|roles|objection)\b(?!.*\.(claim|kind)$)|rulings\[\d+\]\.(winner|corrected)$|(passages|sources)\[\d+\]\.(text|location|date)$|(drafts\[\d+\]|vote|answer)\.stance$)/;

  test.each(["contested", "overturned", "panel"])(
    "is placed at any decision, ballot or passage of the %s run",
    async (name) => {
      const file = exported(name);
      const placed = async (place) => {
        let sealed = file;
        try {
          sealed = resealed(file);
        } catch {
          // An id that leads nowhere cannot even be sealed, and the file is left as it is.
        }
        return (await complaints(sealed)).some((line) => sealed === file || line.includes(place.split(".")[0]));
      };
      expect(await missed(file, DERIVED, placed)).toEqual([]);
    },
  );

  test("names the score, and what it should be", async () => {
    const file = exported("deadlocked");
    file.events.at(-1).event.decision.level = "HIGH";
    expect(await complaints(resealed(file))).toEqual([
      `events[${file.events.length - 1}].event.decision.level: It says "HIGH", but the rules give "LOW".`,
    ]);
  });

  test("cannot pass a claim off as a quotation", async () => {
    const file = exported("easy");
    file.events[indexOf(file, "claimed")].event.claim.text = "The bridge has fallen down.";
    expect((await complaints(resealed(file))).join("\n")).toMatch(/marks\[0\]\.mark: It says "supported"/);
  });

  test("cannot change the material's words", async () => {
    const file = exported("review");
    file.events[indexOf(file, "admitted")].event.passages[0].text += "\n+ check(account);";
    expect((await complaints(resealed(file)))[0]).toMatch(/passages\[0\]: No search returned/);
  });

  test("cannot add to a finished run", async () => {
    const file = exported("easy");
    file.events.push({ at: file.events.at(-1).at, event: { type: "clerk-lost", model: "compat:alpha" } });
    expect((await complaints(resealed(file)))[0]).toMatch(/"finished" event is out of place/);
  });
});

test("under other rules nothing is recomputed, but an edit still shows", async () => {
  const file = exported("deadlocked");
  file.events[0].event.rulesVersion = 0;
  file.events.at(-1).event.decision.scores.final = 99;
  const older = JSON.parse(JSON.stringify(resealed(file)));
  older.confidence.reasons[0] = "As it was worded then.";
  expect(await verifyRun(fromPortable(older, "run.json"))).toMatchObject({ ok: true, depth: "hashes", decisions: 0 });
  older.events.at(-1).event.decision.scores.final = 100;
  expect(await complaints(older)).toEqual([
    expect.stringMatching(/its hash/),
    expect.stringMatching(/^scores\.final: /),
  ]);
});
