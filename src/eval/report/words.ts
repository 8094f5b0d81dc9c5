import type { Difference, Evaluation, MethodName, MethodScore, ProtocolScore, Rate } from "./evaluation.ts";

export function methodLabel(name: MethodName, { searched }: Evaluation): string {
  const baselines: Partial<Record<MethodName, string>> = {
    "one-call": searched ? "one call with search" : "one call",
    "blind-vote": "blind vote",
    "equal-vote": "equal-token vote",
  };
  return baselines[name] ?? name;
}

export const percent = (share: number | null) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);

export function interval({ low, high, of }: Rate): string {
  return of === 0 ? "" : `${(100 * low).toFixed(1)}–${(100 * high).toFixed(1)}`;
}

export function describeDifference({ against, estimate, low, high, shows }: Difference, of: Evaluation): string {
  const points = (share: number) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
  const finding = { gain: "a gain", loss: "a loss", nothing: "no difference is shown" }[shows];
  return `${points(estimate)} points (${points(low)} to ${points(high)}) against ${methodLabel(against, of)}: ${finding}`;
}

export function heading({ questions, models }: Evaluation): string {
  return `${questions.length} ${questions.length === 1 ? "question" : "questions"} · ${models.join(", ")}`;
}

export interface AccuracyRow {
  label: string;
  kind: "protocol" | "leanings" | "baseline";
  accuracy: Rate;
  /** Null for a second look at a method that is already listed. */
  method: MethodScore | null;
}

export function accuracyRows(evaluation: Evaluation): AccuracyRow[] {
  const row = (kind: AccuracyRow["kind"], method: MethodScore): AccuracyRow => ({
    label: methodLabel(method.name, evaluation),
    kind,
    accuracy: method.accuracy,
    method,
  });
  const leanings = ({ name, leanings }: ProtocolScore): AccuracyRow[] =>
    leanings.right.of > 0
      ? [{ label: `${name} + leanings`, kind: "leanings", accuracy: leanings.accuracy, method: null }]
      : [];
  return [
    ...evaluation.protocols.flatMap((protocol) => [row("protocol", protocol), ...leanings(protocol)]),
    ...evaluation.baselines.map((baseline) => row("baseline", baseline)),
  ];
}

/** The unanimous blind vote comes right below HIGH, which it is the measure of. */
export function confidenceRows({ levels, unanimousBlind }: ProtocolScore) {
  const rows = levels.map(({ level, ...rates }) => ({ label: level as string, isOurs: true, ...rates }));
  return rows.toSpliced(1, 0, { label: "unanimous blind vote", isOurs: false, ...unanimousBlind });
}
