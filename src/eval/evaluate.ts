import { z } from "zod";
import { type Attempt, type Job, OUT_OF_BUDGET } from "../batch/job.ts";
import { type BatchOptions, BatchRunner } from "../batch/runner.ts";
import { type Questions, type Row, readSheet, type Sheet } from "../batch/sheet.ts";
import type { QuestionProtocol } from "../protocols/registry.ts";
import { PROFILES } from "../protocols/registry.ts";
import { UsageError } from "../record/errors.ts";
import { shuffled } from "../referee/shuffle.ts";
import { Engine, type EngineOptions } from "../run/engine.ts";
import { PlainOptions, validated } from "../run/options.ts";
import { playBaselines } from "./baselines.ts";
import { isKnown, type Known, knownAnswersIn } from "./known-answers.ts";
import { markerFor } from "./marking.ts";
import type { Evaluation, ScoredQuestion } from "./report/evaluation.ts";
import { score } from "./score.ts";
import { blindVote, debateTrial, isOpen } from "./trials.ts";

const count = z.int("give a whole number above 0").positive("give a whole number above 0").optional();
export const EvalChoices = z.object({
  protocols: z.array(PlainOptions.shape.protocol.unwrap()).min(1, "name at least one").optional(),
  limit: count,
  sample: count,
});

export interface EvalOptions extends BatchOptions {
  /** Default: the one that `ask` would use. */
  protocols?: QuestionProtocol[];
  /** Only the first so many rows. */
  limit?: number;
  /** So many rows at random, by `seed`. A larger sample holds a smaller one. */
  sample?: number;
}

type LeftOut = Evaluation["leftOut"][number];

function chooseRows(
  { name, rows }: Sheet,
  { limit, sample, seed = 0 }: EvalOptions,
  knownOf: (row: Row) => Known,
): Row[] {
  const first = rows.slice(0, limit);
  if (!first.some((row) => isKnown(knownOf(row))))
    throw new UsageError(`${name} has no known answers. Give them in a column or a field named "answer" or "all_of".`);
  if (sample === undefined) return first;
  return shuffled(first, seed, ({ question }) => question)
    .slice(0, sample)
    .sort((a, b) => a.row - b.row);
}

/** The first job is the reference. */
async function scoreRow({ jobs, shared }: BatchRunner, input: Row, known: Known): Promise<ScoredQuestion | LeftOut> {
  const { row, line, question, problem } = input;
  if (problem || !isKnown(known))
    return { row, line, status: "invalid", error: problem ?? "It has no known answer. Fill it in, or remove the row." };
  const notRun: LeftOut = { row, line, status: "not-run", error: OUT_OF_BUDGET };

  const attempts: [Job, Attempt][] = [];
  for (const job of jobs) {
    const attempt = await job.answer(question, attempts.length);
    if (attempt.status === "not-run") return notRun;
    // With no run at all it was the store that failed, which says nothing about the protocol.
    if (!attempt.run) return { ...notRun, error: attempt.error };
    attempts.push([job, attempt]);
  }
  const [[reference, { run }]] = attempts as [[Job, Attempt]];
  // Every method is marked alike, so one open verdict has all of them marked by their text.
  const byText = known.allOf.length > 0 || attempts.some(([, one]) => isOpen(one.run?.state));
  const mark = markerFor(question, known, byText);
  const played = run && (await playBaselines(shared, reference, run, mark));
  if (!played) return notRun;
  return {
    row,
    question,
    answers: known.anyOf,
    allOf: known.allOf.flatMap((spellings) => spellings.slice(0, 1)),
    protocols: Object.fromEntries(attempts.map(([job, one]) => [job.plan.setup.protocol, debateTrial(one, mark)])),
    baselines: { ...played, "blind-vote": blindVote(run, mark) },
  };
}

/** Like `evaluate`, on an engine that is open and a sheet that has been read. */
export async function evaluateSheet(engine: Engine, sheet: Sheet, options: EvalOptions): Promise<Evaluation> {
  const { protocols = [] } = validated(EvalChoices, options, (name) => `The option ${name}`);
  const knownOf = knownAnswersIn(sheet);
  const rows = chooseRows(sheet, options, knownOf);
  // Sorted, `colosseum` comes first. Beside it, a protocol that searches nothing goes without evidence.
  const variants = [...new Set(protocols)]
    .sort()
    .map((protocol, index) =>
      index === 0 || PROFILES[protocol].searches
        ? { protocol }
        : { protocol, search: [], sources: [], attachments: [] },
    );
  const runner = await BatchRunner.open(engine, options, variants.length > 0 ? variants : undefined);
  try {
    const [questions, leftOut]: [ScoredQuestion[], LeftOut[]] = [[], []];
    for await (const result of runner.inOrder(rows, (row) => scoreRow(runner, row, knownOf(row))))
      if ("status" in result) leftOut.push(result);
      else questions.push(result);
    const names = runner.jobs.map(({ plan }) => plan.setup.protocol as QuestionProtocol);
    const { setup, backends } = (runner.jobs[0] as Job).plan;
    const searched = backends.evidence.documents + backends.evidence.services.length > 0;
    return {
      models: setup.models,
      searched,
      reference: setup.protocol as QuestionProtocol,
      ...score(names, questions),
      leftOut,
      questions,
    };
  } finally {
    await runner.close();
  }
}

/** Scores the protocols against known answers, beside three baselines on the same models and evidence. */
export async function evaluate(questions: Questions, options: EvalOptions & EngineOptions = {}): Promise<Evaluation> {
  const engine = await Engine.open(options);
  try {
    return await evaluateSheet(engine, await readSheet(questions, engine.settings), options);
  } finally {
    await engine.close();
  }
}
