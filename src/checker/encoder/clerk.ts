import { overlap } from "../../evidence/text/terms.ts";
import type { Entailment } from "../../record/entailment.ts";
import { bearingOf, LEVELS, markOf } from "../../referee/entailment.ts";
import type { Clerk, Support, SupportItem, Wording } from "../clerk.ts";
import { bySource, premiseOf, type Reader, read, readTogether, sharedWords } from "./reader.ts";
import { readClosely } from "./second-look.ts";
import { forStance, type Statement, statementOf } from "./statement.ts";

const SILENT: Entailment = { entailed: 0, neutral: 1, contradicted: 0 };

const CONDITION = /\b(?:if|unless|provided that|as long as)\b/i;

/** An encoder may read past an "if". This holds when the claim's words stand only in sentences that have one. */
function dropsCondition(claim: string, premise: string): boolean {
  const stating = premise.split(/(?<=[.!?])\s+/).filter((sentence) => overlap(sentence, claim) === 1);
  return !CONDITION.test(claim) && stating.length > 0 && stating.every((sentence) => CONDITION.test(sentence));
}

/** One after another, so that a failure is not repeated for each. */
async function inTurn<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** Each source by itself, so that one which adds nothing is no part of the basis; failing that, all together. */
async function supportOf(reader: Reader, { claim, passages }: SupportItem): Promise<Support> {
  const related = bySource(passages, (one) => one).filter((some) => sharedWords(premiseOf(some), claim) > 0);
  const readings = await inTurn(related, (some) => readClosely(reader, some, claim));
  const markNow = () => markOf(readings.map(({ scores }) => scores));
  if (related.length > 1 && markNow() === "unsupported")
    readings.push(await readTogether(reader, related.flat(), claim));
  const mark = markNow() === "supported" && dropsCondition(claim, premiseOf(passages)) ? "partial" : markNow();
  const side = mark === "contradicted" ? "against" : "for";
  const counted = readings.filter(
    ({ scores }) => bearingOf(scores, mark === "partial" ? LEVELS.likely : LEVELS.firm) === side,
  );
  const basis = new Set(counted.flatMap((reading) => reading.basis).map((one) => passages.indexOf(one)));
  return { mark, basis: [...basis], scores: readings.map(({ scores }) => scores) };
}

async function weigh(reader: Reader, claim: Wording, statement: Statement | null): Promise<Entailment> {
  if (!statement || sharedWords(premiseOf([claim]), statement.text) === 0) return SILENT;
  return forStance(statement, await read(reader, [claim], statement.text));
}

async function areSame(reader: Reader, [a, b]: [string, string]): Promise<boolean> {
  const implies = async (one: string, other: string) =>
    (await read(reader, [`The answer is: ${one}.`], `The answer is: ${other}.`)).entailed >= LEVELS.firm;
  return (await implies(a, b)) && implies(b, a);
}

/** A model that was trained to tell whether one text follows from another. `writer` puts stances as statements. */
export function encoderClerk(reader: Reader, writer: string): Clerk {
  return {
    async read(_key, { question, support, claims, stances, answers, pairs }) {
      const supports = await inTurn(support, (item) => supportOf(reader, item));
      // What is no answer on the table is a draft, which is in sentences already.
      const statements = await inTurn(claims.length > 0 ? stances : [], async (stance) =>
        answers.includes(stance)
          ? statementOf(reader.asker, writer, question, stance)
          : { text: stance, denies: false },
      );
      const scores = await inTurn(claims, (claim) => inTurn(statements, (one) => weigh(reader, claim, one)));
      const bearings = scores.map((row) => row.map((cell) => bearingOf(cell)));
      return { support: supports, bearings, scores, same: await inTurn(pairs, (pair) => areSame(reader, pair)) };
    },
  };
}
