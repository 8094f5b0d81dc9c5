import { PROFILES } from "../protocols/registry.ts";
import { withAddedSecrets } from "./added-secrets.ts";
import { answerText } from "./answer-text.ts";
import { UsageError } from "./errors.ts";
import { isKorean, leanOf, wordNote } from "./notes.ts";
import type { Claim, Decision, Tally } from "./parts.ts";
import { byId, FORMAT_VERSION, isStanding, languageOf, type State, sourceOf } from "./state.ts";
import type { Verdict } from "./verdict-schema.ts";

export function textOf(state: State, claimIds: string[]): string {
  return claimIds.map((id) => byId(state.claims, id).text).join(" ");
}

function toSentence(claim: Claim): Verdict["sentences"][number] {
  const base = { text: claim.text, claim: claim.id };
  if (isStanding(claim)) return { ...base, status: "verified", passages: claim.basis };
  const isReasoning = claim.kind === "reasoning" && claim.cited.length === 0;
  return { ...base, status: isReasoning ? "reasoning" : "unverified", passages: [] };
}

function sentencesOf(state: State, decision: Decision): Verdict["sentences"] {
  const { sentences = [], forms = [] } = state.answers.at(-1) ?? {};
  const written = decision.sentences.map((id) => {
    const form = forms[sentences.indexOf(id)];
    return { ...toSentence(byId(state.claims, id)), ...(form && { form }) };
  });
  const listed = (decision.listed ?? []).map((id) => ({
    ...toSentence(byId(state.claims, id)),
    form: "item" as const,
    listed: true,
  }));
  return [...written, ...listed];
}

function findings(state: State): string[] {
  const aboutMaterial = state.claims.filter(
    (claim) =>
      claim.speaker !== "judge" &&
      isStanding(claim) &&
      claim.basis.some((id) => sourceOf(state, id).kind === "material"),
  );
  return aboutMaterial
    .filter((claim, index) => aboutMaterial.findIndex((other) => other.text === claim.text) === index)
    .map((claim) => claim.id);
}

/** A finished run, read from its events alone. Its notes are worded in `lang`. */
export function toVerdict(recorded: State, lang = languageOf(recorded)): Verdict {
  const state = withAddedSecrets(recorded, lang);
  const { setup, decision } = state;
  if (setup.protocol === "check")
    throw new UsageError(`Run ${setup.id} checked a document, and has no verdict. Name a debate.`);
  if (!decision) throw new Error(`Run ${setup.id} has no verdict.`);
  const sentences = sentencesOf(state, decision);
  const stanceIn = (tally: Tally, seat: string) => tally.ballots.find((ballot) => ballot.seat === seat)?.stance ?? null;
  const draft = state.objection?.sustained && state.answers.length > 1 ? state.answers[0] : undefined;

  return {
    formatVersion: FORMAT_VERSION,
    id: setup.id,
    question: setup.question,
    protocol: setup.protocol,
    lang,
    createdAt: state.startedAt,
    date: setup.today,
    follows: setup.follows?.id ?? null,
    earlierQuestion: setup.follows?.question ?? null,
    shape: decision.shape ?? "closed",
    outcome: decision.outcome,
    stance: decision.stance,
    answer:
      answerText(sentences, isKorean(lang) ? "[미검증]" : "[unverified]") ||
      (isKorean(lang) ? "답을 정하지 못했습니다." : "No answer could be established."),
    sentences,
    dropped: (decision.dropped ?? [])
      .map((id) => byId(state.claims, id))
      .map(({ id, text, mark }) => ({ text, claim: id, mark })),
    caveats: decision.caveats ?? [],
    allFindings: decision.findings ?? [],
    reading: {
      matched: state.sections.length,
      isWhole: state.isAllRead,
      unread: state.sections.filter(({ read }) => !read).map(({ location, heading }) => ({ location, heading })),
    },
    skipped: setup.intake?.skipped ?? [],
    masked: setup.intake?.masked ?? [],
    recipients: setup.recipients,
    wrongIf: state.answers.at(-1)?.wrongIf ?? "",
    stopReason: decision.stopReason,
    warnings: state.warnings.map((warning) => wordNote(warning, lang)),
    confidence: {
      level: decision.level,
      agreement: decision.final.agreement,
      blindAgreement: decision.blind.agreement,
      reasons: decision.reasons.map((reason) => wordNote(reason, lang)),
    },
    sourcesChecked: PROFILES[setup.protocol].searches && !state.parse?.selfContained,
    why: decision.reasons.map((reason) => ({
      code: reason.code,
      counts: leanOf(reason),
      text: wordNote(reason, lang),
    })),
    scores: decision.scores,
    dissent: decision.dissent,
    seats: state.seats.map(({ id, model, persona, votes, role, lost }) => ({
      id,
      model,
      persona,
      votes,
      role,
      lost,
      firstStance: stanceIn(decision.blind, id),
      lastStance: stanceIn(decision.final, id),
    })),
    parse: state.parse,
    facts: state.facts,
    drafts: state.drafts,
    critiques: state.critiques,
    maxRounds: setup.maxRounds,
    rounds: state.rounds,
    searches: state.searches,
    moves: state.moves,
    conflicts: state.conflicts,
    agreed: decision.agreed,
    findings: findings(state),
    retrials: state.retrials,
    clerk: state.clerk,
    jury: state.jury,
    objection: state.objection,
    draftAnswer: draft ? textOf(state, draft.sentences) : null,
    claims: state.claims,
    passages: state.passages,
    sources: state.sources.map(({ sketch: _, ...source }) => source),
    usage: state.usage,
    elapsedMs: state.elapsedMs,
  };
}

export function summariseVerdict(state: State) {
  const { outcome, confidence, answer } = toVerdict(state);
  return { outcome, confidence: confidence.level, answer };
}
