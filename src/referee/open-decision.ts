import { note } from "../record/notes.ts";
import type { Claim, Decision } from "../record/parts.ts";
import { byId, isStanding, type State } from "../record/state.ts";
import { backingCeilings, type Ceiling, debateCeilings, lowest } from "./confidence.ts";
import { pooledFindings } from "./coverage.ts";
import {
  conflictsOn,
  convergence,
  disputedFindings,
  type Finding,
  findingStands,
  findingsOf,
  isCritical,
  passagesOf,
} from "./findings.ts";
import { scores } from "./scores.ts";
import { currentTally, liveVoters, voters } from "./stances.ts";
import { agreedPoints, caveatsOf, claimsOf, isAdmissible, isGainsaid } from "./standing.ts";

/** What is known for and against the passages that the lead rests on. */
function weighLead(state: State, lead: Claim[]): { outcome: Decision["outcome"]; ceilings: Ceiling[] } {
  const grounds = lead.flatMap((claim) => (isStanding(claim) && isAdmissible(state, claim.basis) ? claim.basis : []));
  if (grounds.length === 0) return { outcome: "unverified", ceilings: [["LOW", note("lead-unverified")]] };

  const beneath = findingsOf(state).filter((finding) => passagesOf(finding).some((id) => grounds.includes(id)));
  const standing = beneath.filter((finding) => findingStands(state, finding));
  const disputed = disputedFindings(state);
  const doubtful = standing.filter(({ chief }) => disputed.some((one) => one.chief === chief));
  if (standing.length > 0 && doubtful.length === standing.length)
    return { outcome: "conditional", ceilings: [["LOW", note("lead-disputed")]] };

  const isReconciled = (finding: Finding) =>
    conflictsOn(state, finding).some(({ ruling }) => ruling?.winner === "both");
  const outweighed = standing.some((one) => one.claims.some((claim) => isGainsaid(state, claim)) && !isReconciled(one));
  const opposition: Ceiling =
    standing.length === 0
      ? ["LOW", note("judge-only")]
      : doubtful.length > 0 || disputed.some(isCritical)
        ? ["MEDIUM", note("left-drawn")]
        : outweighed
          ? ["MEDIUM", note("opposed-answered")]
          : ["HIGH", note("unopposed")];
  const ceilings = [opposition, ...backingCeilings(state, grounds)];
  if (lead.some(({ mark }) => mark !== "supported" && mark !== "unchecked"))
    ceilings.push(["MEDIUM", note("lead-in-part")]);
  if (findingsOf(state).length > 1 && state.pooled.length === 0) ceilings.push(["MEDIUM", note("not-compared")]);
  const [left, seats] = [liveVoters(state).length, voters(state).length];
  if (left < seats) ceilings.push(["MEDIUM", note("seats-lost", left, seats)]);
  return { outcome: "decided", ceilings };
}

/** Each finding has its own standing, and the outcome and the level speak for the lead. */
export function decideOpen(state: State): Decision {
  const answer = state.answers.at(-1);
  const all = claimsOf(state, answer?.sentences ?? []);
  const sentences = all.filter(({ mark }) => mark !== "contradicted");
  const findings = pooledFindings(state, sentences);
  const listed = findings.filter(({ standing, inAnswer }) => standing === "checked" && !inAnswer).map(({ id }) => id);
  // With no judge there is no lead, and the findings stand for one.
  const lead =
    answer?.author || answer?.forms
      ? all.filter((_, index) => answer.forms?.[index] === "lead")
      : claimsOf(state, listed);
  const { outcome, ceilings } = weighLead(state, lead);
  const final = { ...currentTally(state), agreement: convergence(state) };
  const drawn = state.conflicts.find(({ ruling }) => ruling?.winner === "draw");
  const dissent = drawn && byId(state.claims, drawn.claim);
  return {
    shape: "open",
    outcome,
    stance: null,
    stopReason: state.rounds.at(-1)?.stop ?? "exhausted",
    ...lowest([...ceilings, ...debateCeilings(state, null)]),
    blind: { ...final, agreement: state.blind?.agreement ?? 0 },
    final,
    scores: scores(state),
    sentences: sentences.map(({ id }) => id),
    listed,
    dropped: [...(answer?.dropped ?? []), ...all.filter((claim) => !sentences.includes(claim)).map(({ id }) => id)],
    caveats: caveatsOf(state),
    findings: findings.map((finding) => ({ ...finding, inAnswer: finding.inAnswer || listed.includes(finding.id) })),
    agreed: agreedPoints(state),
    dissent: dissent ? { speaker: dissent.speaker, text: dissent.text, claim: dissent.id } : null,
  };
}
