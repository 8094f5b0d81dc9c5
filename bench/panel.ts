// The panel beside its own blind vote, on GSM8K (Cobbe et al. 2021). Unlike `eval`, it pays for no other baseline.
// Usage: npx tsx bench/panel.ts FOLDER -m PROVIDER:NAME [--base-url URL] [--sample 50] [--concurrency 1]
// The runs are stored, so a second call does only what is missing.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { pairedDifference, rate } from "../src/eval/intervals.ts";
import { markerFor } from "../src/eval/marking.ts";
import { runBatch, type Verdict } from "../src/index.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { MODEL_FLAGS, stop, wholeNumber, withInterval } from "./asker.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { ...MODEL_FLAGS, sample: { type: "string", default: "50" }, concurrency: { type: "string", default: "1" } },
});
const [folder] = positionals;
if (!folder || !flags.model) stop("Give the data folder and a model: npx tsx bench/panel.ts FOLDER -m PROVIDER:NAME");

const all: { question: string; answer: string }[] = readFileSync(join(folder, "questions.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const sample = shuffled(all, 1, ({ question }) => question).slice(0, wholeNumber("sample", flags.sample));
const rows = runBatch(sample, {
  protocol: "panel",
  models: [flags.model],
  seed: 1,
  concurrency: wholeNumber("concurrency", flags.concurrency),
  ...(flags["base-url"] && { baseUrl: flags["base-url"] }),
});

const trials: { verdict: Verdict | null; panel: boolean; vote: boolean; first: boolean }[] = [];
for await (const { row, question, input, verdict, error } of rows) {
  const mark = markerFor(question, { anyOf: [String(input.answer)], allOf: [] }, false);
  const isRight = (stances: (string | null)[]) => mark(stances.map((stance) => ({ stance, sentences: [] }))).right;
  const blind = verdict?.drafts.map(({ stance }) => stance) ?? [];
  const [panel, vote] = [isRight([verdict?.stance ?? null]), isRight(blind)];
  trials.push({ verdict, panel, vote, first: isRight(blind.slice(0, 1)) });
  console.error(`${row}: ${input.answer}; blind ${blind.join(" / ")}; panel ${error ?? verdict?.stance}`);
}

const share = (test: (trial: (typeof trials)[number]) => boolean, among = trials) =>
  `${among.filter(test).length} of ${among.length}, ${withInterval(rate(among.filter(test).length, among.length))}`;
const atLevel = (level: string) => trials.filter(({ verdict }) => verdict?.confidence.level === level);
const unanimous = trials.filter(({ verdict }) => verdict?.confidence.blindAgreement === 100);
console.table({
  "panel, right": share(({ panel }) => panel),
  "blind vote, right": share(({ vote }) => vote),
  "one blind answer, right": share(({ first }) => first),
  "unanimous blind vote, wrong": share(({ vote }) => !vote, unanimous),
  ...Object.fromEntries(
    ["HIGH", "MEDIUM", "LOW"].map((level) => [`${level}, wrong`, share(({ panel }) => !panel, atLevel(level))]),
  ),
  "right to wrong": share(({ panel, vote }) => vote && !panel),
  "wrong to right": share(({ panel, vote }) => panel && !vote),
});
console.log(
  "The panel less the blind vote:",
  pairedDifference(
    trials.map(({ panel }) => panel),
    trials.map(({ vote }) => vote),
  ),
);
