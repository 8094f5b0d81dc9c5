import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import stringWidth from "string-width";
import { beforeAll, describe, expect, test } from "vitest";
import { apply, fold } from "../../src/record/fold.ts";
import { withoutHeadings } from "../../src/record/headings.ts";
import { note } from "../../src/record/notes.ts";
import { toVerdict } from "../../src/record/verdict.ts";
import { composeReport } from "../../src/report/compose.ts";
import { inert } from "../../src/report/inert.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { progressLines, statusLine } from "../../src/report/progress.ts";
import { sceneOf } from "../../src/report/scene.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { CHANGES, PAGES, SAMPLES, sampleRuns } from "../support/debates.ts";
import { CONTROL, hostileText, RENDERERS, tagsOf } from "./hostile.ts";

const NAMES = Object.keys(SAMPLES);
let runs = {};
beforeAll(async () => {
  runs = await sampleRuns();
});

const verdictOf = (name) => structuredClone(toVerdict(fold(runs[name])));
const print = (verdict, options = {}) =>
  renderTerminal(verdict, { length: "full", color: false, width: 80, rows: null, ...options });
/** The report with its wrapping undone. */
const prose = (verdict, options = {}) => print(verdict, options).replace(/\s+/g, " ");
const headings = (text) =>
  text
    .split("\n")
    .filter((line) => /^\S/.test(line))
    .map((line) => line.replace(/ ─+$/, ""));

function progressOf(entries, color = false) {
  const state = fold(entries.slice(0, 1));
  return entries.slice(1).flatMap((entry) => {
    apply(state, entry);
    return progressLines(entry.event, state, { color });
  });
}

/** The run as if every page, model and user had also written `extra`. */
function tainted(name, extra) {
  const free =
    /^(question|text|title|position|counter|wrongIf|reason|flaw|query|lines|model|judge|advocate|stance|leader|from|to)$/;
  return JSON.parse(JSON.stringify(runs[name]), (key, value) =>
    free.test(key) && typeof value === "string" && value ? `x${extra}${value}` : value,
  );
}

describe.each(NAMES)("the %s run", (name) => {
  test.each([50, 80, 120])("fits %i columns, with every address whole", (width) => {
    const verdict = verdictOf(name);
    const text = print(verdict, { width, rows: 24 });
    expect(text.split("\n").filter((line) => stringWidth(line) > width || line.endsWith(" "))).toEqual([]);
    const locations = verdict.sources.map((source) => source.location);
    for (const url of text.match(/https?:\S+/g) ?? []) expect(locations).toContain(url);
    expect(text).not.toMatch(/undefined|\bnull\b|NaN|\[object/);
  });

  test("opens with the answer and how far to trust it, in one screen, at every length", () => {
    const verdict = verdictOf(name);
    const firstSection = (length) => /^.*?─\n.*?(?=\n\n\S|\n$)/s.exec(print(verdict, { length, width: 100 }))[0];
    expect(firstSection("full")).toMatch(/^=== COLOSSEUM ===\n.*(Confidence|신뢰도).*(The debate|토론 경과)/s);
    expect(firstSection("full").split("\n").length).toBeLessThanOrEqual(30);
    const uncited = (length) => firstSection(length).replace(/\[[^\]]*\]|[\s│]/g, "");
    expect(uncited("full").replace(/(?:Read|읽은범위).*?(?=Thedebate|토론경과)/, "")).toContain(uncited("brief"));
  });

  test("quotes every passage that it numbers", () => {
    const verdict = verdictOf(name);
    const quoted = prose(verdict).replaceAll("│ ", "");
    const scene = sceneOf(verdict);
    composeReport(scene);
    const cited = [...scene.citations.values()];
    expect(
      cited.filter(
        ({ passage }) =>
          !quoted.includes(
            withoutHeadings(passage.text)
              .replace(/^diff .*?(?=@@)/s, "")
              .replace(/\s+/g, " ")
              .trim(),
          ),
      ),
    ).toEqual([]);
    expect(new Set(quoted.match(/\[\d+\]/g))).toEqual(new Set(cited.map(({ number }) => `[${number}]`)));
  });

  test("colour changes nothing but the colour", () => {
    const coloured = print(verdictOf(name), { color: true });
    expect(coloured).toContain("\x1b[1m");
    expect(stripVTControlCharacters(coloured)).toBe(print(verdictOf(name)));
    expect(progressOf(runs[name], true).map(stripVTControlCharacters)).toEqual(progressOf(runs[name]));
  });

  test("hostile text in any field stays text", () => {
    const clean = toVerdict(fold(tainted(name, "")));
    const structure = (verdict) =>
      Object.values(RENDERERS).flatMap((render) =>
        [false, true].map((brief) => tagsOf(render(renderMarkdown(verdict, { brief })))),
      );
    const expected = {
      structure: structure(clean),
      headings: headings(print(clean)),
      progress: progressOf(tainted(name, "")).length,
    };
    fc.assert(
      fc.property(hostileText, (extra) => {
        const entries = tainted(name, extra);
        const verdict = toVerdict(fold(entries));
        const [text, progress] = [print(verdict), progressOf(entries)];
        expect(text + renderMarkdown(verdict)).not.toMatch(CONTROL);
        expect(progress.map(inert)).toEqual(progress);
        expect({ structure: structure(verdict), headings: headings(text), progress: progress.length }).toEqual(
          expected,
        );
      }),
      { seed: 11, numRuns: 12 },
    );
  });
});

describe("the report", () => {
  test("has the same sections in both formats, and none that is empty", () => {
    const verdict = verdictOf("easy");
    const sections = [
      "Answer",
      "Evidence",
      "Agreed",
      "Stances",
      "Fact base",
      "Blind drafts",
      "Rounds",
      "Devil's advocate",
      "Sources",
      "Details",
    ];
    expect(headings(print(verdict))).toEqual(["=== COLOSSEUM ===", ...sections]);
    expect(renderMarkdown(verdict).match(/(?<=^## ).*/gm)).toEqual(sections);
  });

  test("ends on the answer again only where the top has scrolled away", () => {
    const verdict = verdictOf("easy");
    expect(print(verdict, { rows: 24 }).slice(print(verdict).length)).toContain(verdict.sentences[0].text);
    expect(print(verdict, { rows: 500 })).toBe(print(verdict));
  });

  test("leaves the record out unless asked, and says how to get it", () => {
    const verdict = verdictOf("easy");
    expect(headings(print(verdict, { length: "usual" })).slice(1)).toEqual(["Answer", "Evidence", "Sources"]);
    expect(prose(verdict, { length: "usual" })).toContain(`colosseum show ${verdict.id} --full`);
  });

  test("calls an unverified stance a leaning", () => {
    expect(prose(verdictOf("unverified"))).toMatch(/─ Unverified .*“yes” is only the debaters' leaning.* Warning /);
  });

  test("says which way each reason counts, and what the debate changed", () => {
    expect(prose(verdictOf("faults"))).toMatch(
      /Why trust it No checked evidence refutes it. Why doubt it It rests only on reading/,
    );
    expect(prose(verdictOf("contested"))).toContain(
      "first answered alone: 2 “no”, 1 “yes”. After arguing: 2 “yes”, 1 “no”.",
    );
  });

  test("sets sources for and against apart, with their dates, and finds no dissent where there is no answer", () => {
    const text = prose(verdictOf("deadlocked"), { length: "usual" });
    expect(text).toMatch(
      /For “yes” • Harwick notes from (council|courier|gazette) · \d{4}-\d\d-\d\d .* Against “yes” • Harwick notes from (radio|police) · \d{4}-\d\d-\d\d/,
    );
    expect(text).not.toContain("Dissent");
  });

  test("sets an open answer out in its forms, with each of 40 items once", () => {
    const verdict = verdictOf("list");
    const html = RENDERERS.marked(renderMarkdown(verdict, { brief: true }));
    for (const change of CHANGES) {
      expect(prose(verdict, { length: "usual" }).split(change)).toHaveLength(2);
      expect(html).toContain(`<li>${change.replace(/`(.*)`/, "<code>$1</code>")}</li>`);
    }
    expect(html).toMatch(
      /<h3>Removed options.*<ol>\s*<li><p>Take a backup.† Keep it.*<pre>.*\n {2}\| sort.*<td>upgrade now/s,
    );
    expect(prose(verdict).split("Who found what")[1]).toMatch(/legacy_1`.*checked.*compat:/);
  });

  test("cites a section once, and tells of the reading last in brief", () => {
    const verdict = verdictOf("list");
    const text = prose(verdict, { length: "brief" });
    expect(text.match(/Source: \[changes.md Removed options\]/g)).toHaveLength(2);
    expect(text).not.toContain("Your documents, whole");
    verdict.reading = { matched: 2, unread: [{ location: "changes.md", heading: "A" }] };
    expect(prose(verdict, { length: "brief" })).toMatch(/ Sources ─.* Not read 1 of the 2/);
    verdict.why.push({ code: "left-unread", counts: "against", text: "Some is unread." });
    expect(prose(verdict, { length: "brief" })).toMatch(/Not read 1 of the 2.* In full ─/);
  });

  test("cites a file with a long name by a number, and does not repeat that name as its title", () => {
    const verdict = verdictOf("list");
    const title = "Changes: what is gone from the settings, and what replaces it";
    const location = `${title.replace(":", "")}.md`;
    const sources = verdict.sources.map((source) => ({ ...source, title, location }));
    const text = prose({ ...verdict, sources }, { length: "brief" });
    expect(text).toContain("Source: [1 Removed options]");
    expect(text.match(/(1 · )?Changes:? what is gone/g)).toEqual(["1 · Changes what is gone"]);
  });

  test("names no source after an inference, unless the answer has no fact to cite", () => {
    const verdict = verdictOf("easy");
    const cited = verdict.sentences.find(({ status }) => status === "verified");
    const fact = verdict.claims.find(({ id }) => id === cited.claim);
    verdict.claims.push({ ...fact, id: "J", kind: "reasoning" });
    const advice = { ...cited, form: "paragraph", text: "So drive on.", claim: "J" };
    const brief = (sentences) => prose({ ...verdict, sentences }, { length: "brief" });
    expect(
      brief([{ ...cited, form: "lead" }, { form: "heading", text: "Then", claim: "J", passages: [] }, advice]),
    ).toMatch(/So drive on\. [^[]/);
    expect(brief([advice])).toContain("So drive on. [");
  });

  test("says what was not read, what is in doubt and what was dropped", () => {
    const verdict = verdictOf("list");
    verdict.reading = { matched: 9, unread: [..."ABCDE"].map((heading) => ({ location: "changes.md", heading })) };
    verdict.allFindings[0].standing = "disputed";
    verdict.dropped = [{ claim: verdict.allFindings[1].id }];
    const text = prose(verdict, { length: "usual" });
    expect(text).toContain("Still disputed 1 finding, marked below.");
    expect(text).toContain("Not read 5 of the 9 sections that matched the question: “A”, “B”, “C”, and 2 more");
    expect(text).toMatch(/In doubt ─+ “disputed”: its source says so, but .* found by 3 of 3 Dropped ─+ Written for/);
  });

  test("in brief, tells two pages of one site apart, and marks what is the models' own", () => {
    const verdict = verdictOf("easy");
    for (const [index, source] of verdict.sources.entries()) source.location = `https://www.example.org/${index}`;
    const [first] = verdict.passages;
    verdict.sentences[1].passages = [first.id, verdict.passages.find(({ source }) => source !== first.source).id];
    verdict.sentences[0].text = "It is open, see [example.org].";
    const text = prose(verdict, { length: "brief" });
    expect(text).toMatch(/see \[ example.org\].† .*\[example.org; example.org#2/);
    expect(text).toContain("• example.org#2 · https://www.example.org/");
  });

  test("says what was ruled out of an open answer, and why", () => {
    const verdict = verdictOf("list");
    const [lost, won] = verdict.allFindings;
    lost.standing = "refuted";
    verdict.conflicts = [{ target: lost.id, claim: won.id, ruling: { winner: "attack", reason: "It was put back." } }];
    expect(prose(verdict, { length: "usual" })).toMatch(
      /Ruled out .*legacy_1`. \[\S+\.md[^\]]*\] \(refuted\) Why: It was put back./,
    );
  });

  test("marks a quotation as one", () => {
    expect(prose(verdictOf("deadlocked"))).toContain(`│ “${PAGES.yes[0].text}”[`);
  });

  test("has the day and the earlier question that the page has", () => {
    const verdict = { ...verdictOf("easy"), date: "2027-03-02", createdAt: "2027-03-01T17:00:00Z" };
    expect(renderMarkdown({ ...verdict, earlierQuestion: "Who built it?" })).toMatch(/2027-03-02\n.*Who built it\?/);
  });

  test("gives a deadlock as conditional answers, and never as consensus", () => {
    const verdict = verdictOf("deadlocked");
    const drawn = verdict.conflicts.find((conflict) => conflict.ruling?.winner === "draw");
    expect(prose(verdict)).toContain("It depends");
    expect(prose(verdict).split("Unresolved")[1]).toContain(drawn.ruling.reason);
    expect(prose(verdict)).not.toMatch(/consensus/i);
  });

  test("shows what the referee overruled", () => {
    const verdict = verdictOf("deadlocked");
    const [first] = verdict.conflicts;
    verdict.conflicts = [
      { ...first, id: "X1", struck: true, reply: null, ruling: null },
      {
        ...first,
        id: "X2",
        ruling: { conflict: "X2", opinions: ["defence"], winner: "attack", reason: "", corrected: true },
      },
    ];
    verdict.moves = [{ round: 1, seat: first.attacker, from: "no", to: "yes", earned: false, because: null }];
    verdict.retrials = [
      { kind: "evidence", skipped: null },
      { kind: "independence", skipped: note("retrial-no-round") },
    ];
    verdict.objection = { ...verdict.objection, sustained: true, reason: note("objection-opposes") };
    verdict.draftAnswer = "The bridge is open.";
    for (const said of [
      "Ruling Struck out",
      "The attack wins. The referee corrected the jury",
      "moved to “yes” without grounds, so “no” stands",
      "Evidence retrial: run",
      "Independence retrial: due, but not run because no round is left",
      "Fate Sustained: its claim is supported",
      "Earlier draft The bridge is open.",
    ])
      expect(prose(verdict)).toContain(said);
  });

  test("marks a claim that lost its ruling, and lets no ruling pass a number off as a citation", () => {
    const verdict = verdictOf("deadlocked");
    const [first] = verdict.conflicts;
    Object.assign(first.ruling, { winner: "defence", reason: "The ban is old [99]." });
    verdict.claims.find(({ id }) => id === first.claim).ruledAgainst = true;
    expect(prose(verdict)).toContain("(ruled against)");
    expect(prose(verdict)).toContain("The ban is old [ 99 ].");
  });

  test("does not count a lost panellist as abstaining in the tally", () => {
    const verdict = verdictOf("panel");
    Object.assign(verdict.seats[0], { lost: true, lastStance: null });
    expect(prose(verdict).split("Tally")[1]).toMatch(/no reply 1\/3/);
  });

  test("tells a lost seat from one that abstained", () => {
    const verdict = verdictOf("easy");
    Object.assign(verdict.seats[0], { lost: true, lastStance: null });
    for (const ballot of verdict.rounds[0].tally.ballots.slice(0, 2)) ballot.stance = null;
    expect(print(verdict)).toMatch(/yes +no reply\n.*yes +abstained\n/);
  });

  test("lists a review's findings, the worst first, with place and fix, even in brief", () => {
    expect(prose(verdictOf("faults"), { length: "brief" })).toMatch(
      /Findings 1 major, 1 minor .* 1\. MAJOR · src\/pay.js:11 .* Fix: Put the check .* 2\. MINOR/,
    );
    expect(prose(verdictOf("review"), { length: "usual" })).toContain("1. src/pay.js:10-12 · found by 3 of 3");
  });

  test("shows what the judge wrote under a fault's heading with that fault, and leaves no heading bare", () => {
    const verdict = verdictOf("faults");
    const judged = { ...verdict.claims[0], id: "J", covers: [verdict.allFindings[1].id] };
    verdict.claims.push(judged, { ...judged, id: "K", covers: [] });
    verdict.sentences = [
      verdict.sentences[0],
      { form: "heading", text: "Saves are lost", claim: "J", status: "reasoning", passages: [] },
      { form: "paragraph", text: "The save is not awaited.", claim: "K", status: "verified", passages: judged.basis },
      { form: "heading", text: "Harmless", claim: "K", status: "reasoning", passages: [] },
    ];
    const text = prose(verdict, { length: "brief" });
    expect(text).toContain("2. Saves are lost MINOR · src/pay.js:12 The save is not awaited. Fix: Await `save`.");
    expect(text).not.toContain("Harmless");
    expect(prose(verdict, { length: "usual" })).toContain("src/pay.js:12 · found by 3 of 3 │ save(account); The save");
    verdict.allFindings[0].severity = "minor";
    expect(prose(verdict, { length: "brief" })).toContain("1. Saves are lost");
  });

  test("quotes code as it was laid out", () => {
    expect(print(verdictOf("review"))).toMatch(/│ {4}account\.balance -= amount;\n +│ {4}save\(account\);/);
  });

  test("has Korean labels for a Korean question", () => {
    expect(headings(print(verdictOf("korean")))).toEqual(
      expect.arrayContaining(["초기 팩트 베이스", "라운드별 전개", "출처", "메타 정보"]),
    );
  });

  test("gives a panel its own body, with no scores", () => {
    const text = print(verdictOf("panel"));
    expect(headings(text).slice(2)).toEqual(["Stances", "Proposals", "Critique", "Tally", "Details"]);
    expect(text).not.toContain("FinalScore");
    expect(text).toMatch(/Confidence +Not checked against sources/);
  });
});

describe("progress", () => {
  test("tells a debate in order", () => {
    const steps = [
      "Seats:",
      "[Phase 0]",
      "[Phase 1]",
      "[Phase 2]",
      "Provisional answer",
      "Round 1 begins",
      " attacks ",
      "clerk's test",
      "[ROUND 1/5]",
      "[Phase 4]",
      "Devil's advocate:",
      "FinalScore",
      "Ended:",
    ];
    const lines = progressOf(runs.deadlocked);
    const places = steps.map((step) => lines.findIndex((line) => line.includes(step)));
    expect(places).toEqual([...new Set(places)].filter((place) => place >= 0).sort((a, b) => a - b));
    expect(lines[places[8]]).toMatch(
      /convergence \d+% \| \d+ open conflicts? \| independence \d+% \| .*role switch.* \| continuing$/,
    );
  });

  test("passes on warnings", () => {
    expect(progressOf(runs.review)).toContain("Warning: The code was read, not run.");
  });

  test("the status line counts calls and tokens, and does not call an unknown price free", () => {
    expect(statusLine(fold(runs.easy.slice(0, 1)))).toBe("0 calls");
    expect(statusLine(fold(runs.easy))).toMatch(/^\d+ calls · [\d,]+ tokens · price unknown for \d+ calls$/);
  });
});
