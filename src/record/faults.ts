import type { PooledFinding, Severity } from "./parts.ts";
import { byId } from "./state.ts";
import type { Verdict } from "./verdict-schema.ts";

const GRAVITY: Record<Severity, number> = { critical: 3, major: 2, minor: 1 };

/** The worse, the higher, and 0 for what is no fault. */
export function gravityOf(fault?: { severity: Severity | null }): number {
  return fault?.severity ? GRAVITY[fault.severity] : 0;
}

/** Models that rate no faults only make claims about the material, so the standing ones take their place. */
function unrated({ findings, claims, passages, sources }: Verdict): PooledFinding[] {
  return findings.map((id) => {
    const { text, basis } = byId(claims, id);
    const places = basis.flatMap((one) => {
      const { source, lines } = byId(passages, one);
      const { kind, location } = byId(sources, source);
      return kind === "material" ? (lines ?? location) : [];
    });
    const alike = claims.filter((claim) => claim.text === text && claim.speaker !== "judge");
    return {
      id,
      text,
      claims: alike.map((claim) => claim.id),
      foundBy: [...new Set(alike.map((claim) => claim.speaker))].sort(),
      standing: "checked",
      passages: basis,
      place: places[0] ?? null,
      severity: null,
      fix: null,
      inAnswer: false,
    };
  });
}

/** What a review found wrong, the worst first. A fault that is only partly borne out stays: most take some inference. */
export function faultsOf(verdict: Verdict): PooledFinding[] {
  const rated = verdict.allFindings.filter(({ severity }) => severity);
  const held = rated.filter(
    ({ id, standing }) =>
      standing !== "refuted" && standing !== "withdrawn" && byId(verdict.claims, id).mark !== "unsupported",
  );
  if (verdict.shape === "open" || rated.some(({ foundBy }) => foundBy.length > 0)) return held;
  return [...held, ...unrated(verdict).filter(({ id }) => !rated.some(({ claims }) => claims.includes(id)))];
}

/** The other findings that neither passed nor fell, and that a reader may want to look into. */
export function doubtfulOf(verdict: Verdict): PooledFinding[] {
  const faults = faultsOf(verdict);
  return verdict.allFindings
    .filter((finding) => (finding.severity || verdict.shape === "open") && !faults.includes(finding))
    .filter(({ standing }) => standing === "disputed" || standing === "unverified");
}

const GAPS = ["partly-read", "clerk-unproven", "cut-short", "lone-seat"];

/** Why a review may have missed a fault that it would otherwise have found. */
export function gapsOf({ why }: Verdict): string[] {
  return why.filter(({ code }) => GAPS.includes(code)).map(({ text }) => text);
}
