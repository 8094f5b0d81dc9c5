import type { Claim, PooledFinding } from "../record/parts.ts";
import { isStanding, type State } from "../record/state.ts";
import { disputedFindings, type Finding, faultOf, findingsOf, passagesOf, standingOf } from "./findings.ts";

/** A judge may say that a sentence covers a finding which it only waves at, so they must share some words. */
const SHARED_WORDS = { singled: 0.05, named: 0.3, unnamed: 0.7 };
/** A sentence that names no more claims than this has singled each out, though as a table's row it keeps few words. */
const FEW_CLAIMS = 4;

/** The starts of the words, which is as near to their stems as this needs. */
function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  return new Set(
    words.flatMap((word) =>
      /\p{Script=Hangul}/u.test(word) ? word.slice(0, 2) : word.length > 3 ? word.slice(0, 5) : [],
    ),
  );
}

function isStated(finding: Finding, sentences: Claim[]): boolean {
  if (sentences.some((sentence) => finding.claims.includes(sentence))) return true;
  const passages = passagesOf(finding);
  const citing = sentences.filter(
    (sentence) => isStanding(sentence) && sentence.basis.some((id) => passages.includes(id)),
  );
  const naming = citing.filter(({ covers }) => finding.claims.some(({ id }) => covers?.includes(id)));
  const states = (some: Claim[], least: number) => {
    const said = stemsOf(some.map(({ text }) => text).join(" "));
    return (
      some.length > 0 &&
      finding.claims.some(({ text }) => {
        const stems = [...stemsOf(text)];
        return stems.filter((stem) => said.has(stem)).length >= least * stems.length;
      })
    );
  };
  const singling = naming.filter(({ covers = [] }) => covers.length <= FEW_CLAIMS);
  return (
    states(singling, SHARED_WORDS.singled) || states(naming, SHARED_WORDS.named) || states(citing, SHARED_WORDS.unnamed)
  );
}

/** Every finding with its standing, and whether these sentences state it. */
export function pooledFindings(state: State, sentences: Claim[]): PooledFinding[] {
  const disputed = disputedFindings(state);
  return findingsOf(state).map((finding) => {
    const { chief, claims } = finding;
    const fault = faultOf(finding);
    return {
      id: chief.id,
      text: chief.text,
      claims: claims.map(({ id }) => id),
      foundBy: [...new Set(claims.map(({ speaker }) => speaker))].sort(),
      standing: standingOf(state, finding, disputed),
      passages: passagesOf(finding),
      place: fault?.place ?? null,
      severity: fault?.severity ?? null,
      fix: fault?.fix ?? claims.find((claim) => claim.fault?.fix)?.fault?.fix ?? null,
      inAnswer: isStated(finding, sentences),
    };
  });
}
