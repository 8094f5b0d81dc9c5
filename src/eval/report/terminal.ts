import { dollars, formatDuration } from "../../report/format.ts";
import { inert } from "../../report/inert.ts";
import { english } from "../../report/labels/english.ts";
import { paint } from "../../report/paint.ts";
import type { Evaluation, MethodScore, ProtocolScore, Rate } from "./evaluation.ts";
import { accuracyRows, confidenceRows, describeDifference, heading, interval, methodLabel, percent } from "./words.ts";

const PLOT_WIDTH = 31;
const AXIS = "0%".padEnd(PLOT_WIDTH - 4).concat("100%");

/** The share as a dot, within its interval. */
function whiskers({ share, low, high }: Rate): string {
  if (share === null) return "";
  const at = (value: number) => Math.round(value * (PLOT_WIDTH - 1));
  const mark = (column: number) => (column === at(share) ? "●" : column >= at(low) && column <= at(high) ? "─" : "·");
  return Array.from({ length: PLOT_WIDTH }, (_, column) => mark(column)).join("");
}

/** The first column is set to the left, and the others to the right. */
function table(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column)));
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

function spending({ mean, failed }: MethodScore): string[] {
  return [
    mean.calls.toFixed(1),
    mean.tokens > 0 ? Math.round(mean.tokens).toLocaleString("en") : "–",
    mean.costUsd === null ? "unknown" : dollars(mean.costUsd),
    formatDuration(mean.ms, english),
    String(failed),
  ];
}

function comparison({ name, difference, leanings }: ProtocolScore, evaluation: Evaluation): string[] {
  return [
    `${name}: ${describeDifference(difference, evaluation)}.`,
    ...(leanings.right.of > 0 ? [`${name} + leanings: ${describeDifference(leanings.difference, evaluation)}.`] : []),
  ];
}

function confidence(protocol: ProtocolScore): string[] {
  const { undecided, failed, leanings, changes } = protocol;
  const rows = confidenceRows(protocol).map(({ label, coverage, errors }) => [
    label,
    String(coverage.count),
    percent(coverage.share),
    String(errors.count),
    percent(errors.share),
    interval(errors),
  ]);
  const leaning =
    leanings.right.of > 0 ? ` (${leanings.right.of} with a leaning, ${leanings.right.count} of them right)` : "";
  return [
    ...table([["", "Given", "Coverage", "Wrong", "Error rate", "95% interval"], ...rows]),
    `Undecided: ${undecided}${leaning}. Failed: ${failed}.`,
    `From blind vote to verdict: ${changes.wrongToRight} wrong to right, ${changes.rightToWrong} right to wrong, ${changes.rightToUndecided} right to no answer.`,
  ];
}

export function renderEvaluation(evaluation: Evaluation, { color }: { color: boolean }): string {
  const { protocols, baselines, leftOut } = evaluation;
  const section = (title: string, lines: string[]) => ["", paint([{ text: title, style: "strong" }], color), ...lines];
  const hasItems = baselines.some(({ items }) => items.of > 0);
  const accuracy = accuracyRows(evaluation).map(({ label, accuracy, method }) => [
    label,
    ...(hasItems ? [method ? `${method.items.found}/${method.items.of}` : ""] : []),
    percent(accuracy.share),
    interval(accuracy),
    whiskers(accuracy),
  ]);
  const costs = [...protocols, ...baselines].map((method) => [
    methodLabel(method.name, evaluation),
    ...spending(method),
  ]);
  const unreached = leftOut.filter(({ status }) => status === "not-run").length;
  const lines = [
    paint([{ text: "=== COLOSSEUM EVAL ===", style: "strong" }], color),
    inert(heading(evaluation)),
    ...(leftOut.length > 0
      ? [`Left out of every figure: ${unreached} not run, ${leftOut.length - unreached} invalid.`]
      : []),
    ...section("Accuracy", [
      ...table([["", ...(hasItems ? ["Items"] : []), "Right", "95% interval", AXIS], ...accuracy]),
      "A failed run or an undecided verdict is not right. A leaning is an unverified verdict's stance.",
    ]),
    ...section(
      "Against the best baseline, on the same questions",
      protocols.flatMap((protocol) => comparison(protocol, evaluation)),
    ),
    ...protocols.flatMap((protocol) => section(`Confidence of ${protocol.name}`, confidence(protocol))),
    ...section(
      "For one question, on average",
      table([["", "Calls", "Tokens", "Cost", "Time", "Failed in all"], ...costs]),
    ),
  ];
  return `${lines.join("\n")}\n`;
}
