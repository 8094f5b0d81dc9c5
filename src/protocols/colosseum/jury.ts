import type { Task } from "../../prompts/task.ts";
import { failureEvents } from "../../prompts/task.ts";
import { note } from "../../record/notes.ts";
import type { Objection } from "../../record/parts.ts";
import { byId, type State } from "../../record/state.ts";
import { textOf } from "../../record/verdict.ts";
import {
  contenders,
  referredConflicts,
  ruledStance,
  settleRuling,
  survivors,
  weighObjection,
} from "../../referee/rulings.ts";
import { chooseJury, understudies } from "../../referee/seating.ts";
import { liveVoters, sameStance } from "../../referee/stances.ts";
import { backingOf, claimsOf, liveConflicts } from "../../referee/standing.ts";
import { unstatedNumbers } from "../../referee/text/quotes.ts";
import { besideClerk } from "../common/checking.ts";
import { eachOnce } from "../common/claims.ts";
import { fitted, lookUp, quotedSoFar } from "../common/passages.ts";
import { recordClaim, withoutTypedCitations } from "../common/turns.ts";
import { askInTurn, assign, type Debate, emitAll, warn } from "../debate.ts";
import { withQuotations } from "../styles/quoted-answer.ts";
import { styleOf } from "../styles/style.ts";
import { tellingAgainst, weighPassages } from "../styles/weighing.ts";
import { advocateTask, expertTask, judgeTask, opinionOn, redraftTask, reviewTask } from "./tasks/judge.ts";
import { IT_DEPENDS, type Judgement, juryPassages } from "./tasks/juror.ts";

/** The presiding judge, then whoever can stand in. */
function bench(state: State): string[] {
  return understudies(state, state.answers.at(-1)?.author ?? state.jury?.judge ?? null);
}

function askBench<T>(debate: Debate, key: string, extra: string[], build: (shown: string[]) => Task<T>) {
  const passages = [
    ...extra,
    ...juryPassages(debate.state),
    ...(debate.state.weighings ?? []).flatMap(({ basis }) => basis),
  ];
  return assign(debate, "judge", key, bench(debate.state), (model) => fitted(debate, model, passages, build));
}

/** A weak judge gives "P1, P2" where it was asked for a sentence. */
function isOnlyIds(state: State, text: string): boolean {
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).every((word) => state.passages.some(({ id }) => id === word));
}

function recordAnswer(debate: Debate, stance: string | null, author: string | null, drafted: Judgement): void {
  const { setup, passages, parse } = debate.state;
  const known = [setup.question, ...passages.map(({ text }) => text)];
  const spoken = drafted.answer ? withQuotations(debate.state, stance, drafted.answer) : (drafted.sentences ?? []);
  const worded = eachOnce(debate.state, spoken).filter(({ text }) => !isOnlyIds(debate.state, text));
  if (worded.length === 0) {
    answerFromRecord(debate, stance);
    return;
  }
  const sentences = worded.map((sentence) => {
    // Calling it reasoning must not carry a figure from nowhere past the check.
    const smuggles =
      !parse?.selfContained && !sentence.passages?.length && unstatedNumbers(sentence.text, known).length > 0;
    return recordClaim(debate, "judge", stance, smuggles ? { ...sentence, kind: "fact" } : sentence);
  });
  const wrongIf = withoutTypedCitations(debate.state, drafted.wrongIf ?? "");
  debate.emit({ type: "answered", answer: { stance, sentences, wrongIf, author } });
}

/** With no judge to write it, the answer is each stance that stands, followed by the claims that back it. */
function answerFromRecord(debate: Debate, stance: string | null): void {
  const { state } = debate;
  warn(debate, note("no-judge"));
  const sentences = (stance === null ? survivors(state) : [stance]).flatMap((label) => {
    const position = liveVoters(state).find((seat) => sameStance(state, seat.stance, label))?.position;
    const text = (state.parse?.selfContained && position) || `${label}:`;
    const backing = backingOf(state, label).slice(0, 3);
    return [recordClaim(debate, "judge", label, { text, kind: "reasoning" }), ...backing.map(({ id }) => id)];
  });
  if (stance === null && state.objection?.sustained) sentences.push(state.objection.claim);
  debate.emit({ type: "answered", answer: { stance, sentences, wrongIf: "", author: null } });
}

/** The jury rules on each conflict, and in the same call the judge drafts the answer. */
export async function ruleAndDraft(debate: Debate): Promise<void> {
  const { state } = debate;
  const jury = chooseJury(state);
  debate.emit({ type: "impanelled", jury, referred: referredConflicts(state) });
  const conflicts = liveConflicts(state);
  const stances = conflicts.length > 0 ? [...contenders(state), IT_DEPENDS] : [ruledStance(state) ?? IT_DEPENDS];
  const experts = jury.expert && conflicts.length > 0 ? understudies(state, jury.expert) : [];
  const [judge, expert] = await Promise.all([
    askBench(debate, "jury/judge", [], (shown) => judgeTask(state, stances, shown)),
    askInTurn(debate, "jury/expert", experts, (model) =>
      fitted(debate, model, juryPassages(state), (shown) => expertTask(state, stances, shown)),
    ),
  ]);
  for (const failure of expert.failures) emitAll(debate, failureEvents("expert", failure));

  const rulings = conflicts.map((conflict) => {
    const opinions = [judge, expert].flatMap(({ value }) => (value && opinionOn(state, conflict, value)) ?? []);
    const winners = opinions.map(({ winner }) => winner);
    const reasons = (new Set(winners).size > 1 ? opinions : opinions.slice(0, 1)).map(({ reason }) => reason);
    return settleRuling(state, conflict, winners, withoutTypedCitations(state, reasons.join(" / ")));
  });
  debate.emit({ type: "ruled", rulings });

  // The rulings pick the stance. A draft that was written for another is written again.
  const stance = ruledStance(state);
  const wanted = stance ?? IT_DEPENDS;
  const fits = judge.value === null || sameStance(state, judge.value.stance ?? stances[0] ?? null, wanted);
  const draft = fits
    ? judge
    : await askBench(debate, "jury/redraft", [], (shown) => redraftTask(state, [wanted], shown));
  if (draft.value) recordAnswer(debate, stance, draft.model, draft.value);
  else answerFromRecord(debate, stance);
}

/** The devil's advocate's search, on the draft's sentences. */
export async function searchDraft(debate: Debate): Promise<string[]> {
  const { state } = debate;
  const query = `${state.setup.question} ${textOf(state, state.answers.at(-1)?.sentences ?? [])}`;
  const limit = styleOf(state).advocatePassages;
  return (await lookUp(debate, "jury/advocate", [{ by: "advocate", query, limit, skip: quotedSoFar(state) }])).flat();
}

async function object(debate: Debate): Promise<void> {
  const { state } = debate;
  const sentences = state.answers.at(-1)?.sentences ?? [];
  const searched = await searchDraft(debate);
  await weighPassages(debate);
  const found = tellingAgainst(state, state.answers.at(-1)?.stance ?? null, searched);
  if (state.weighings && found.length === 0) return;
  const passages = [...found, ...claimsOf(state, sentences).flatMap((claim) => claim.passages)];
  const { value } = await assign(
    debate,
    "advocate",
    "jury/advocate",
    understudies(state, state.jury?.advocate ?? null),
    (model) => fitted(debate, model, passages, (shown) => advocateTask(state, found, passages, shown)),
  );
  if (value) recordClaim(debate, "advocate", null, value);
  else warn(debate, note("no-advocate"));
}

async function reviewByJudge(debate: Debate, claim: string): Promise<Objection> {
  const { value } = await askBench(debate, "jury/review", [], (shown) => reviewTask(debate.state, claim, shown));
  if (value) {
    const reason = note("objection-judged", withoutTypedCitations(debate.state, value.reason));
    return { claim, sustained: value.accepted, reason };
  }
  warn(debate, note("no-advocate"));
  return { claim, sustained: false, reason: note("objection-unheard") };
}

async function revise(debate: Debate, objection: Objection): Promise<void> {
  const { state } = debate;
  const drafted = state.answers.at(-1)?.stance ?? null;
  const stances = drafted === null ? [IT_DEPENDS] : [drafted, IT_DEPENDS];
  const { passages } = byId(state.claims, objection.claim);
  const { model, value } = await askBench(debate, "jury/revise", passages, (shown) =>
    redraftTask(state, stances, shown),
  );
  if (value) recordAnswer(debate, sameStance(state, value.stance ?? null, drafted) ? drafted : null, model, value);
  else answerFromRecord(debate, null);
  await besideClerk(debate, "revision");
}

/** The devil's advocate objects while the clerk checks the draft. A sustained objection has the answer revised. */
export async function hearObjection(debate: Debate): Promise<void> {
  const { state } = debate;
  await besideClerk(debate, "answer", () => object(debate));
  const claim = state.claims.find(({ speaker }) => speaker === "advocate")?.id;
  if (claim) {
    await besideClerk(debate, "objection");
    const objection = state.parse?.selfContained ? await reviewByJudge(debate, claim) : weighObjection(state, claim);
    debate.emit({ type: "objected", objection });
    if (objection.sustained) await revise(debate, objection);
  }

  // When the budget ran out before the clerk saw the answer, claims that it did check serve the user better.
  const answer = state.answers.at(-1);
  const unread = claimsOf(state, answer?.sentences ?? []).some(
    ({ mark, passages }) => mark === "unchecked" && passages.length > 0,
  );
  if (unread && state.spentLimit && state.clerk) answerFromRecord(debate, answer?.stance ?? null);
}
