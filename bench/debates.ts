// Whole debates with a real model and the encoder as clerk, beside their own blind vote and the encoder alone.
// Usage: npx tsx bench/debates.ts FOLDER [-m local] [--sample 60] [--half reporting|tuning|all] [--seeds 1] [--record FILE]
// The folder holds questions.jsonl and corpus/. It prints as it goes, and with --record a second run takes up where
// the first stopped.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { pairedDifference, rate } from "../src/eval/intervals.ts";
import { percent } from "../src/eval/report/words.ts";
import { debate } from "../src/index.ts";
import { DEFAULT_ENCODER } from "../src/record/entailment.ts";
import type { Entry } from "../src/record/events.ts";
import { fold } from "../src/record/fold.ts";
import { bearingOf } from "../src/referee/entailment.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { sameLabel } from "../src/referee/text/labels.ts";
import { MODEL_FLAGS, openAsker, stop, wholeNumber, withInterval } from "./asker.ts";
import { halfOf, rowsOf } from "./recording.ts";

type Row = { question: string; answer: string };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...MODEL_FLAGS,
    sample: { type: "string", default: "60" },
    half: { type: "string", default: "reporting" },
    seeds: { type: "string", default: "1" },
  },
});
const folder = positionals[0] ?? stop("Name the folder that holds questions.jsonl and corpus/.");
const path = join(folder, "questions.jsonl");
const rows =
  flags.half === "all" ? rowsOf<Row>(path) : shuffled(halfOf<Row>(path, flags.half), 2, ({ question }) => question);
const speaker = await openAsker(flags.model ?? "local", flags["base-url"], flags.record);
const clerk = await openAsker(DEFAULT_ENCODER, undefined, flags.record);

async function play({ question, answer }: Row, seed: number) {
  const sources = [join(folder, "corpus")];
  const run = debate(question, { models: [speaker.model], clerk: clerk.model, sources, seed, keep: false });
  const entries: Entry[] = [];
  for await (const entry of run) entries.push(entry);
  const [{ outcome, stance, confidence, usage, answer: text }, state] = [await run, fold(entries)];
  const isRight = (label: string | null | undefined) => sameLabel(label ?? "", answer, question);
  // The first reading for each stance is of the search's best passages, and knows nothing of the seats.
  const alone = state.weighings
    ?.filter((one, _, all) => one === all.find(({ stance }) => stance === one.stance))
    .find(({ scores }) => bearingOf(scores, 0) === "for");
  const right = {
    debate: outcome === "decided" && isRight(stance),
    "with its leanings": isRight(stance),
    "blind vote": isRight(state.blind?.leader),
    "encoder alone": isRight(alone?.stance),
  };
  const tokens = usage.inputTokens + usage.outputTokens;
  console.log(JSON.stringify({ question, seed, outcome, ...confidence, right, calls: usage.calls, tokens, text }));
  return { level: outcome === "decided" ? confidence.level : "undecided", right, tokens, calls: usage.calls };
}

const results: Awaited<ReturnType<typeof play>>[] = [];
for (let seed = 1; seed <= wholeNumber("seeds", flags.seeds); seed++)
  for (const row of rows.slice(0, wholeNumber("sample", flags.sample))) results.push(await play(row, seed));

const column = (name: string) => results.map(({ right }) => right[name as keyof typeof right]);
for (const name of Object.keys(results[0]?.right ?? {})) {
  const { estimate, low, high } = pairedDifference(column("debate"), column(name));
  const share = withInterval(rate(column(name).filter(Boolean).length, results.length));
  console.log(`${name}: ${share}; the debate less this: ${percent(estimate)} (${percent(low)} to ${percent(high)})`);
}
for (const level of ["HIGH", "MEDIUM", "LOW", "undecided"]) {
  const given = results.filter((result) => result.level === level);
  const wrong = rate(given.filter(({ right }) => !right.debate).length, given.length);
  console.log(`${level}: ${given.length} of ${results.length}; not right ${wrong.count}, ${withInterval(wrong)}`);
}
const mean = (key: "calls" | "tokens") => results.reduce((sum, result) => sum + result[key], 0) / results.length;
console.log(`${mean("calls").toFixed(1)} calls and ${Math.round(mean("tokens"))} tokens a debate`);
await speaker.close();
