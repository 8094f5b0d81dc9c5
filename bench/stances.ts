// Stance merging on short answers to NQ-open questions that people judged (Kamalloo et al. 2023, ehsk/OpenQA-eval).
// Usage: npx tsx bench/stances.ts FOLDER [-m PROVIDER:NAME [--base-url URL]] [--sample N]
// FOLDER holds nq-open.jsonl. With a model, it judges the pairs that code left open, as the clerk of a panel does.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { ClerkFailure, EMPTY_CHECKLIST } from "../src/checker/clerk.ts";
import { LABEL_CONTROLS } from "../src/checker/controls.ts";
import { examine } from "../src/checker/examine.ts";
import { openClerk } from "../src/checker/registry.ts";
import { passesAsClerk } from "../src/referee/marks.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { certainlyDifferent, sameLabel } from "../src/referee/text/labels.ts";
import { type Asker, MODEL_FLAGS, openAsker, stop, wholeNumber } from "./asker.ts";

export interface Answer {
  question: string;
  accepted: string[];
  candidate: string;
  /** Whether people accepted the candidate as a right answer. */
  same: boolean;
}

export function loadAnswers(folder: string): Answer[] {
  const lines = readFileSync(join(folder, "nq-open.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Answer);
}

/** The rules were tuned on these questions only. */
export function inTuningHalf({ question }: Answer): boolean {
  return createHash("sha256").update(question).digest().readUInt8(0) % 2 === 0;
}

export function mergedByCode({ question, accepted, candidate }: Answer): boolean {
  return accepted.some((answer) => sameLabel(answer, candidate, question));
}

/** The accepted answers that a model may still merge the candidate with. */
export function openToJudgement({ question, accepted, candidate }: Answer): string[] {
  return accepted.filter((answer) => !certainlyDifferent(answer, candidate, question));
}

/** One row for each half and one for the whole. */
export function countMerges(rule: string, answers: Answer[], merged: (answer: Answer) => boolean) {
  const parts = {
    tuning: answers.filter(inTuningHalf),
    "held out": answers.filter((answer) => !inTuningHalf(answer)),
    whole: answers,
  };
  return Object.entries(parts).map(([part, some]) => {
    const share = (same: boolean) => {
      const judged = some.filter((answer) => answer.same === same);
      return `${judged.filter(merged).length} of ${judged.length}`;
    };
    return { rule, part, accepted: share(true), others: share(false) };
  });
}

/** Whether the model merges the candidate: whatever its controls showed, and as the product would take it. */
async function judge({ id, debate }: Asker, answer: Answer) {
  const pairs = openToJudgement(answer).map((accepted): [string, string] => [accepted, answer.candidate]);
  try {
    const checklist = { ...EMPTY_CHECKLIST, question: answer.question, pairs };
    const { readings, ...score } = await examine(openClerk(debate, id), "bench", checklist, 0, LABEL_CONTROLS);
    const [raw, passed] = [readings.same.includes(true), passesAsClerk(score)];
    return { raw, used: raw && passed, passed };
  } catch (error) {
    if (!(error instanceof ClerkFailure)) throw error;
    console.log(`A call failed: ${error.message}`);
    return { raw: false, used: false, passed: false };
  }
}

async function countWithModel(asker: Asker, answers: Answer[]) {
  const open = answers.filter((answer) => !mergedByCode(answer) && openToJudgement(answer).length > 0);
  const found = new Map<Answer, Awaited<ReturnType<typeof judge>>>();
  for (const answer of open) {
    found.set(answer, await judge(asker, answer));
    if (found.size % 10 > 0 && found.size < open.length) continue;
    const merges = (way: "raw" | "used") => {
      const whole = countMerges(way, [...found.keys()], (one) => found.get(one)?.[way] === true).at(-1);
      return `${whole?.accepted} accepted and ${whole?.others} others`;
    };
    const passes = [...found.values()].filter(({ passed }) => passed).length;
    console.log(
      `${found.size} of ${open.length} open: passed its controls in ${passes}; merges ${merges("used")} (raw: ${merges("raw")})`,
    );
  }
  const merged = (way: "raw" | "used") => (answer: Answer) => found.get(answer)?.[way] ?? mergedByCode(answer);
  return [
    ...countMerges("code + model, if it passed", answers, merged("used")),
    ...countMerges("code + model, raw", answers, merged("raw")),
  ];
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const options = { ...MODEL_FLAGS, sample: { type: "string" } } as const;
  const { values: flags, positionals } = parseArgs({ allowPositionals: true, options });
  const folder = positionals[0] ?? stop("No data folder given. Run: npx tsx bench/stances.ts FOLDER");
  const answers = shuffled(loadAnswers(folder), 1, ({ question, candidate }) => question + candidate).slice(
    0,
    flags.sample === undefined ? undefined : wholeNumber("sample", flags.sample),
  );
  const asker = flags.model ? await openAsker(flags.model, flags["base-url"]) : null;
  const lower = (text: string) => text.toLowerCase().replace(/\.+$/, "");
  const exact = ({ accepted, candidate }: Answer) => accepted.some((one) => lower(one) === lower(candidate));
  console.table([
    ...countMerges("exact match", answers, exact),
    ...countMerges("code", answers, mergedByCode),
    ...countMerges("vetoed", answers, (answer) => openToJudgement(answer).length === 0),
    ...(asker ? await countWithModel(asker, answers) : []),
  ]);
  console.log(`${asker ? `Model: ${asker.id}. ` : ""}Data: Kamalloo et al. 2023, ehsk/OpenQA-eval (MIT).`);
  await asker?.close();
}
