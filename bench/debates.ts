// Whole debates with a real model and the encoder as clerk, beside their blind vote, one call and the encoder alone.
// Usage: npx tsx bench/debates.ts FOLDER [-m local] [--sample 60] [--half reporting|tuning|all] [--seeds 1]
//        [--record FILE] [--runs FOLDER]
// The folder holds questions.jsonl, and corpus/ unless each question brings its documents. It prints as it goes. With
// --record a second run takes up where the first stopped, and --runs keeps each run's journal.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { z } from "zod";
import { pairedDifference, rate } from "../src/eval/intervals.ts";
import { percent } from "../src/eval/report/words.ts";
import { upTo } from "../src/eval/trials.ts";
import { debate } from "../src/index.ts";
import { list, object, text } from "../src/prompts/fields.ts";
import { data, lines } from "../src/prompts/text.ts";
import { stanceFields, stanceIn } from "../src/protocols/common/ballot.ts";
import { commonPassages, form, opening, PRIME_DIRECTIVE } from "../src/protocols/common/briefing.ts";
import { DEFAULT_ENCODER } from "../src/record/entailment.ts";
import type { Entry } from "../src/record/events.ts";
import { fold } from "../src/record/fold.ts";
import { bearingOf } from "../src/referee/entailment.ts";
import { survivors } from "../src/referee/rulings.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { sameLabel } from "../src/referee/text/labels.ts";
import { plainText } from "../src/referee/text/quotes.ts";
import { MODEL_FLAGS, openAsker, stop, wholeNumber, withInterval } from "./asker.ts";
import { halfOf, rowsOf } from "./recording.ts";

/** Either one `answer`, or `documents` from which all of `answers` are to be given, and none of `wrong`. */
type Row = { question: string; answer?: string; documents?: string[]; answers?: string[]; wrong?: string[] };
type Label = string | null | undefined;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...MODEL_FLAGS,
    sample: { type: "string", default: "60" },
    half: { type: "string", default: "reporting" },
    seeds: { type: "string", default: "1" },
    runs: { type: "string" },
  },
});
const folder = positionals[0] ?? stop("Name the folder that holds questions.jsonl.");
const path = join(folder, "questions.jsonl");
const rows =
  flags.half === "all" ? rowsOf<Row>(path) : shuffled(halfOf<Row>(path, flags.half), 2, ({ question }) => question);
const speaker = await openAsker(flags.model ?? "local", flags["base-url"], flags.record);
const clerk = await openAsker(DEFAULT_ENCODER, undefined, flags.record);
if (flags.runs) mkdirSync(flags.runs, { recursive: true });

function isRight({ question, answer, answers = [], wrong = [] }: Row, given: Label[]): boolean {
  if (answer) return given.length === 1 && sameLabel(given[0] ?? "", answer, question);
  const words = (label: string) =>
    ` ${plainText(label)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const isGiven = (wanted: string) =>
    given.some((label) => label && (sameLabel(label, wanted, question) || words(label).includes(words(wanted))));
  return answers.every(isGiven) && !wrong.some(isGiven);
}

async function askOnce<Reply>(prompt: string, shape: z.ZodType<Reply>): Promise<Reply> {
  const task = {
    name: "answer",
    system: PRIME_DIRECTIVE,
    prompt,
    data: {},
    shape,
    temperature: 0,
    maxOutputTokens: 400,
  };
  const { value, error } = await speaker.debate.ask("one-call", speaker.id, task);
  return value ?? stop(`The single call failed: ${error}`);
}

/** It reads what the seats did, and reasons before it answers; or it reads all of the question's own documents. */
async function oneCall({ question, documents }: Row, entries: Entry[]): Promise<Label[]> {
  if (documents) {
    const prompt = lines(
      data("documents", documents),
      "Several answers may hold, as for namesakes, and some documents may be wrong. Give every answer that holds.",
      form({ answers: ["only the number, name or few words that answer it"] }),
      `Question: ${question}`,
    );
    return (await askOnce(prompt, object({ answers: list(text(60), 1, 4) }))).answers;
  }
  const state = fold(upTo(entries, "grounded"));
  const stance = stanceFields(state);
  const prompt = lines(
    opening(state, commonPassages(state)),
    stance.rule,
    form({ working: "what decides it, in one short sentence", ...stance.form }),
  );
  return [stanceIn(await askOnce(prompt, object({ working: text(240), ...stance.fields })))];
}

async function play(row: Row, seed: number, number: number) {
  const { question, documents } = row;
  // A few of these documents are full of replacement characters, for which a user's file is refused.
  const attach = (text: string, index: number) => ({
    name: `document-${index + 1}.txt`,
    text: text.replaceAll("\uFFFD", ""),
  });
  const evidence = documents ? { attachments: documents.map(attach) } : { sources: [join(folder, "corpus")] };
  const run = debate(question, { models: [speaker.model], clerk: clerk.model, ...evidence, seed, keep: false });
  const entries: Entry[] = [];
  for await (const entry of run) entries.push(entry);
  if (flags.runs) writeFileSync(join(flags.runs, `${number}.json`), JSON.stringify(entries));
  const [{ outcome, stance, confidence, usage, answer: text }, state] = [await run, fold(entries)];
  // The first reading for each stance is of the question's best passages, and knows nothing of the seats.
  const alone = state.weighings
    ?.filter((one, _, all) => one === all.find(({ stance }) => stance === one.stance))
    .find(({ scores }) => bearingOf(scores, 0) === "for");
  const given = {
    debate: outcome === "unverified" ? [] : outcome === "decided" ? [stance] : documents ? survivors(state) : [],
    ...(!documents && { "debate, with its leanings": [stance] }),
    "blind vote": [state.blind?.leader],
    ...(flags.seeds === "1" && { "one call": await oneCall(row, entries) }),
    ...(!documents && { "encoder alone": [alone?.stance] }),
  };
  const right = Object.fromEntries(Object.entries(given).map(([name, labels]) => [name, isRight(row, labels)]));
  const tokens = usage.inputTokens + usage.outputTokens;
  const { calls } = usage;
  console.log(JSON.stringify({ number, question, seed, outcome, ...confidence, given, right, calls, tokens, text }));
  return { level: outcome === "decided" ? confidence.level : "undecided", right, tokens, calls };
}

const results: Awaited<ReturnType<typeof play>>[] = [];
for (const row of rows.slice(0, wholeNumber("sample", flags.sample)))
  for (let seed = 1; seed <= wholeNumber("seeds", flags.seeds); seed++)
    results.push(await play(row, seed, results.length + 1));

const column = (name: string) => results.map(({ right }) => right[name] === true);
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
