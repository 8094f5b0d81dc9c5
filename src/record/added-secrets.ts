import type { Masked } from "./intake.ts";
import { note, wordNote } from "./notes.ts";
import type { Claim, PooledFinding } from "./parts.ts";
import { linesIn } from "./places.ts";
import { type State, sourceOf } from "./state.ts";

const OF_A_SECRET = /secret|password|token|\bkeys?\b|credential|비밀|암호|토큰|자격/i;

/** Whether `path:12` or `path:12-20` takes in the secret's line. */
function covers(lines: string | null, { name, line }: Masked): boolean {
  const range = linesIn(lines);
  return range?.path === name && range.first <= line && line <= range.last;
}

function claimOf(state: State, secret: Masked, id: string, lang: string): Claim {
  const place = `${secret.name}:${secret.line}`;
  const basis = state.passages
    .filter((passage) => covers(passage.lines, secret) && sourceOf(state, passage.id).kind === "material")
    .map((passage) => passage.id);
  return {
    id,
    speaker: "referee",
    round: 0,
    text: wordNote(note("secret-added", secret.kind, place), lang),
    kind: "fact",
    cited: basis,
    side: null,
    fault: { place, severity: "critical", fix: wordNote(note("secret-fix"), lang) },
    passages: basis,
    mark: "supported",
    markedBy: "code",
    basis,
    bearings: [],
    withdrawn: false,
    ruledAgainst: false,
  };
}

/**
 * A finished run, with a critical finding for each secret that a diff adds. They join after the debate, as no model saw
 * the value and so none can argue it away. A seat's finding of the same secret is pooled with code's.
 */
export function withAddedSecrets(state: State, lang: string): State {
  const { decision } = state;
  const secrets = state.setup.intake?.masked.filter(({ added }) => added) ?? [];
  if (!decision || secrets.length === 0) return state;
  const argued = decision.findings ?? [];
  const found = secrets.map((secret, index) => {
    const claim = claimOf(state, secret, `C${state.claims.length + index + 1}`, lang);
    const same = argued.filter(
      ({ place, text, standing }) => standing === "checked" && covers(place, secret) && OF_A_SECRET.test(text),
    );
    const isStated = same.some(({ inAnswer }) => inAnswer);
    const isListed = decision.shape === "open" && !isStated && claim.basis.length > 0;
    const finding: PooledFinding = {
      id: claim.id,
      text: claim.text,
      claims: [claim.id, ...same.flatMap(({ claims }) => claims)],
      foundBy: [...new Set(same.flatMap(({ foundBy }) => foundBy))],
      standing: "checked",
      passages: claim.basis,
      place: claim.fault?.place ?? null,
      severity: "critical",
      fix: claim.fault?.fix ?? null,
      inAnswer: isStated || isListed,
    };
    return { claim, finding, same, isListed };
  });
  const pooled = new Set(found.flatMap(({ same }) => same));
  // "Safe to merge" must not stand at HIGH above a critical finding that no seat saw.
  const isUnweighed = decision.shape !== "open" && decision.level !== "LOW" && pooled.size === 0;
  return {
    ...state,
    claims: [...state.claims, ...found.map(({ claim }) => claim)],
    decision: {
      ...decision,
      ...(isUnweighed && { level: "MEDIUM", reasons: [note("secret-unweighed"), ...decision.reasons] }),
      listed: [...found.flatMap(({ claim, isListed }) => (isListed ? claim.id : [])), ...(decision.listed ?? [])],
      findings: [...found.map(({ finding }) => finding), ...argued.filter((finding) => !pooled.has(finding))],
    },
  };
}
