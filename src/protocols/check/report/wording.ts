// What every format says of a check, before it is laid out.

import type { ClaimStatus } from "../../../record/check-setup.ts";
import { locationOf } from "../../../report/citations.ts";
import { formatDuration, formatUsage } from "../../../report/format.ts";
import { linkTo } from "../../../report/inert.ts";
import { labelsFor } from "../../../report/labels.ts";
import { describeSource } from "../../../report/phrases.ts";
import type { CheckedClaim, CheckReport } from "../result-schema.ts";
import { checkLabelsFor } from "./labels.ts";

/** A name and its value. One with no value is left out. */
export type Row = [name: string, value: string | null];

/** Worst first. */
export const TONES = {
  refuted: "bad",
  disputed: "warn",
  unverified: "warn",
  "not checked": "plain",
  supported: "good",
} as const satisfies Record<ClaimStatus, string>;

export const oneLine = (text: string) => text.replace(/\s+/g, " ");

export function withStatus({ claims }: CheckReport, ...statuses: ClaimStatus[]): CheckedClaim[] {
  return statuses.flatMap((status) => claims.filter((claim) => claim.status === status));
}

export function tallyOf({ counts, lang }: CheckReport): { status: ClaimStatus; text: string }[] {
  const labels = checkLabelsFor(lang);
  return (Object.keys(TONES) as ClaimStatus[])
    .filter((status) => counts[status] > 0)
    .map((status) => ({ status, text: labels.count(counts[status], labels.status[status]) }));
}

/** A document that was not read in full must not pass for one without claims. */
export function whyNoClaims({ unread, lang }: CheckReport): string {
  return checkLabelsFor(lang)[unread.length > 0 ? "noneReached" : "noClaims"];
}

export function unreadLines({ unread, lang }: CheckReport): string {
  return unread.map(({ line, lastLine }) => checkLabelsFor(lang).lines(line, lastLine)).join(", ");
}

/** A quotation's title and outlet, its date and standing, and where to find it. */
export function attributionOf({ source, ...passage }: CheckedClaim["quotes"][number], lang: string) {
  const location = locationOf({ passage, source });
  const address = linkTo(source.location);
  const outlet = [source.title !== location && source.title, address && new URL(address).hostname];
  return {
    outlet: outlet.filter(Boolean).join(" · "),
    about: describeSource({ passage, source }, labelsFor(lang)),
    location,
  };
}

export function claimRows({ text, wording, status, reason, correction, debate }: CheckedClaim, lang: string): Row[] {
  const labels = checkLabelsFor(lang);
  const speaksForItself = !debate && status === "refuted";
  return [
    [labels.checkedAs, text === oneLine(wording) ? null : text],
    [labels.correction, correction],
    [labels.why, speaksForItself ? null : reason],
    [labels.debate, debate && [debate.answer, ...debate.reasons].join(" ")],
  ];
}

export function detailRows(report: CheckReport): Row[] {
  const [labels, common] = [checkLabelsFor(report.lang), labelsFor(report.lang)];
  const earlier = report.claims.map(({ run }) => run).filter((run) => run !== report.id);
  return [
    [labels.searched, report.searched.join(", ")],
    [labels.reused, earlier.length > 0 ? labels.reusedFrom(earlier.length, [...new Set(earlier)].join(", ")) : null],
    [common.field.models, report.models.join(", ")],
    [common.field.clerk, report.clerk],
    [common.field.usage, formatUsage(report.usage, common)],
    [common.field.time, formatDuration(report.elapsedMs, common)],
    [common.field.run, `${report.id} · ${report.createdAt.slice(0, 10)}`],
  ];
}
