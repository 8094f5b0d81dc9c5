import type { Scores, Setup, Usage } from "../record/parts.ts";
import type { State } from "../record/state.ts";
import { inert } from "./inert.ts";
import type { Labels } from "./labels.ts";

export function formatPercent(share: number): string {
  return `${Math.round(share)}%`;
}

/** An unknown price is never shown as free, and subscription use is shown as calls. */
export function formatCost({ knownCostUsd, unpricedCalls, subscriptionCalls }: Usage, { amount }: Labels): string {
  const parts: string[] = [];
  if (unpricedCalls > 0) {
    if (knownCostUsd > 0) parts.push(amount.atLeast(dollars(knownCostUsd)));
    parts.push(amount.unpriced(unpricedCalls));
  } else if (knownCostUsd > 0 || subscriptionCalls === 0) parts.push(dollars(knownCostUsd));
  if (subscriptionCalls > 0) parts.push(amount.subscription(subscriptionCalls));
  return parts.join(", ");
}

export function dollars(usd: number): string {
  if (usd === 0 || usd >= 0.1) return `$${usd.toFixed(2)}`;
  return `$${usd.toLocaleString("en", { maximumSignificantDigits: 2 })}`;
}

/** Calls, tokens and cost. Some back ends count no tokens, which is not the same as using none. */
export function formatUsage(usage: Usage, labels: Labels): string {
  const tokens = usage.inputTokens + usage.outputTokens;
  const parts = [
    labels.amount.calls(usage.calls),
    tokens > 0 && labels.amount.tokens(tokens),
    usage.calls > 0 && formatCost(usage, labels),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The models that are keeping a run waiting, each with its clock. */
export function describeSilence({ silent }: Pick<State, "silent">, labels: Labels): string[] {
  return silent.map(({ model, since }) =>
    labels.progress.silent(inert(model), Math.max(0, Math.round((Date.now() - since) / 1000))),
  );
}

export function formatDuration(ms: number, { amount }: Labels): string {
  if (ms < 10_000) return amount.seconds(Math.round(ms / 100) / 10);
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return amount.seconds(seconds);
  return `${amount.minutes(Math.floor(seconds / 60))} ${amount.seconds(seconds % 60)}`;
}

export function formatScores({ final, accuracy, evidence, independence }: Scores, { scores }: Labels): string {
  const { round } = Math;
  return `${round(final)} (${scores.accuracy} ${round(accuracy)} / ${scores.evidence} ${round(evidence)} / ${scores.independence} ${round(independence)})`;
}

export function describeRecipients({ text, queries }: Setup["recipients"]): string {
  const outward =
    queries.length > 0 ? `Search queries go to: ${queries.join(", ")}.` : "No search query leaves this machine.";
  return `Your text goes to: ${text.join(", ")}. ${outward}`;
}

/** At most `longest` characters, the last of them an ellipsis where some were cut. */
export function shorten(text: string, longest: number): string {
  const chars = [...text];
  if (chars.length <= longest) return text;
  const kept = chars.slice(0, longest - 1).join("");
  return `${kept.trimEnd()}…`;
}
