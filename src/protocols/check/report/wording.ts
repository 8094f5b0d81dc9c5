// What every format says of a check, before it is laid out.

import type { ClaimStatus } from "../../../record/check-setup.ts";
import { locationOf } from "../../../report/citations.ts";
import { linkTo } from "../../../report/inert.ts";
import { labelsFor } from "../../../report/labels.ts";
import { describeSource } from "../../../report/phrases.ts";
import type { CheckedClaim, CheckReport } from "../result-schema.ts";

/** Worst first. */
export const TONES = {
  refuted: "bad",
  disputed: "warn",
  unverified: "warn",
  "not checked": "plain",
  supported: "good",
} as const satisfies Record<ClaimStatus, string>;

export function withStatus({ claims }: CheckReport, ...statuses: ClaimStatus[]): CheckedClaim[] {
  return statuses.flatMap((status) => claims.filter((claim) => claim.status === status));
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
