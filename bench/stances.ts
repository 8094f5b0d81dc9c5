// Stance merging on short answers to NQ-open questions that people judged (Kamalloo et al. 2023, ehsk/OpenQA-eval).
// Usage: npx tsx bench/stances.ts FOLDER, where FOLDER holds nq-open.jsonl.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { certainlyDifferent, sameLabel } from "../src/referee/text/labels.ts";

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

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const folder = process.argv[2];
  if (!folder) {
    console.error("No data folder given. Run: npx tsx bench/stances.ts FOLDER");
    process.exit(2);
  }
  const answers = loadAnswers(folder);
  const lower = (text: string) => text.toLowerCase().replace(/\.+$/, "");
  const exact = ({ accepted, candidate }: Answer) => accepted.some((one) => lower(one) === lower(candidate));
  console.table([
    ...countMerges("exact match", answers, exact),
    ...countMerges("code", answers, mergedByCode),
    ...countMerges("vetoed", answers, (answer) => openToJudgement(answer).length === 0),
  ]);
  console.log("Data: Kamalloo et al. 2023, ehsk/OpenQA-eval (MIT).");
}
