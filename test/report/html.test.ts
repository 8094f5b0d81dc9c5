import { createHash } from "node:crypto";
import { parseHTML } from "linkedom";
import { beforeAll, expect, test } from "vitest";
import { fold } from "../../src/record/fold.ts";
import { toVerdict } from "../../src/record/verdict.ts";
import { coursesOf } from "../../src/report/course.ts";
import { renderHtml } from "../../src/report/html/page.tsx";
import { SAMPLES, sampleRuns } from "../support/debates.ts";

let runs: Awaited<ReturnType<typeof sampleRuns>>;
beforeAll(async () => {
  runs = await sampleRuns();
});

const pageOf = (entries) => parseHTML(renderHtml(entries)).document;
const all = (page, selector) => [...page.querySelectorAll(selector)];
const edited = (entries, from, to) =>
  JSON.parse(JSON.stringify(entries).replaceAll(from, JSON.stringify(to).slice(1, -1)));

test.each(Object.keys(SAMPLES))("%s: has the answer, and every link and citation leads somewhere", (name) => {
  const page = pageOf(runs[name]);
  const verdict = toVerdict(fold(runs[name]));
  const answer = all(page, ".answer, #answer, #findings")
    .map((part) => part.textContent)
    .join("");
  for (const { text } of verdict.sentences)
    for (const part of text.replace(/^- /, "").split(/`| \| /)) expect(answer).toContain(part.trim());
  for (const reason of verdict.confidence.reasons) expect(page.querySelector("#verdict").textContent).toContain(reason);

  const ids = all(page, "[id]").map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  for (const link of all(page, "a[href^='#']")) expect(ids).toContain(link.getAttribute("href").slice(1));
  for (const cite of all(page, ".cite")) expect(ids).toContain(cite.getAttribute("popovertarget"));
  for (const cite of all(page, ".cite")) {
    const quoted = page.getElementById(cite.getAttribute("popovertarget")).querySelector(".cited > *");
    expect(all(page, "#sources li")[cite.textContent - 1].textContent).toContain(quoted.textContent);
  }
});

test.each(Object.keys(SAMPLES))("%s: shows no verdict at any moment before the last", (name) => {
  for (let length = 1; length < runs[name].length; length++)
    expect(renderHtml(runs[name].slice(0, length))).not.toContain('id="verdict"');
});

test("allows nothing but its own styles, and leaves the prompts out", () => {
  const page = pageOf(runs.review);
  const hash = createHash("sha256").update(page.querySelector("style").textContent).digest("base64");
  expect(page.querySelector("meta[http-equiv]").getAttribute("content")).toContain(
    `default-src 'none'; style-src 'sha256-${hash}';`,
  );
  expect(all(page, "script, link, img, [style]")).toEqual([]);
  const { system } = runs.review.find(({ event }) => event.type === "called").event;
  expect(page.body.textContent).not.toContain(system.slice(0, 40));
});

test.each(["javascript:alert(1)", "data:text/html,x", "file:///notes.txt", "//elsewhere.example"])(
  "the location %s is text, not a link",
  (location) => {
    const page = pageOf(edited(runs.easy, "https://council.example/bridge", location));
    expect(all(page, "code.place").map((place) => place.textContent)).toContain(location);
    for (const link of all(page, "a")) expect(link.getAttribute("href")).toMatch(/^(#|https:\/\/)/);
  },
);

test("a model cannot reorder text or type a citation", () => {
  const page = pageOf(edited(runs.easy, "The sources are mistaken.", "Safe\u202e here. [1]"));
  expect(page.querySelector(".doubts dd").textContent).toBe("Safe here. [ 1 ]");
});

test("an unverified answer never takes its leaning for a headline", () => {
  const page = pageOf(runs.unverified);
  expect(page.querySelector(".headline").textContent).toBe("Unverified");
  expect(page.querySelector(".answer").textContent).toContain("only the debaters' leaning");
});

test("is labelled in the debate's language", () => {
  const page = pageOf(
    runs.korean.map((entry) =>
      entry.event.type === "started"
        ? { ...entry, event: { ...entry.event, setup: { ...entry.event.setup, lang: "ko" } } }
        : entry,
    ),
  );
  expect(page.documentElement.lang).toBe("ko");
  expect(page.querySelector("#drafts h2").textContent).toBe("블라인드 초안");
});

test("the chart draws a move, but not a label that was merged later", () => {
  const tally = (...stances) => ({ ballots: stances.map((stance, index) => ({ seat: "ABC"[index], stance })) });
  const courses = coursesOf(tally("open", "yes", "no").ballots, {
    rounds: [
      { round: 1, tally: tally("open", "yes", "open") },
      { round: 2, tally: tally("yes", null, "yes") },
    ],
    moves: [{ round: 1, seat: "C", earned: true }],
  });
  expect(courses.map(({ stances }) => stances)).toEqual([
    ["yes", "yes", "yes"],
    ["yes", "yes", null],
    ["no", "yes", "yes"],
  ]);
});
