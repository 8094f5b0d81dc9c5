import type { Task } from "../../prompts/task.ts";
import { failureEvents } from "../../prompts/task.ts";
import { note } from "../../record/notes.ts";
import type { Objection } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { textOf } from "../../record/verdict.ts";
import { contenders, referredConflicts, ruledStance, settleRuling, weighObjection } from "../../referee/rulings.ts";
import { chooseJury, understudies } from "../../referee/seating.ts";
import { isOpen, sameStance } from "../../referee/stances.ts";
import { claimsOf, liveConflicts } from "../../referee/standing.ts";
import { besideClerk } from "../common/checking.ts";
import { opinionOn } from "../common/conflicts.ts";
import { fitted, lookUp, positionsOf, quotedSoFar } from "../common/passages.ts";
import { recordClaim, withoutTypedCitations } from "../common/turns.ts";
import { askInTurn, assign, type Debate, emitAll, warn } from "../debate.ts";
import { IT_DEPENDS } from "../styles/spoken.ts";
import { styleOf } from "../styles/style.ts";
import { tasksOf } from "../styles/tasks.ts";
import { tellingAgainst, weighPassages } from "../styles/weighing.ts";
import { answerFromRecord, failedSentences, fallBack, isUnread, recordAnswer, recordRepairs } from "./answer.ts";
import { counterQuery } from "./counter-search.ts";
import { readByJudge, readingPlan } from "./reading.ts";

const SENTENCES_SEARCHED = 5;

/** The presiding judge, then whoever can stand in. */
function bench(state: State): string[] {
  return understudies(state, state.answers.at(-1)?.author ?? state.jury?.judge ?? null);
}

function askBench<T>(
  debate: Debate,
  key: string,
  extra: string[],
  build: (shown: string[]) => Task<T>,
  readsAll = false,
) {
  const passages = [
    ...extra,
    ...tasksOf(debate.state).juryPassages(debate.state),
    ...(debate.state.weighings ?? []).flatMap(({ basis }) => basis),
  ];
  return assign(debate, "judge", key, bench(debate.state), (model) =>
    fitted(debate, model, [...passages, ...(readsAll ? readByJudge(debate, model) : [])], build),
  );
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
    askBench(debate, "jury/judge", [], (shown) => tasksOf(debate.state).judge(state, stances, shown), true),
    askInTurn(debate, "jury/expert", experts, (model) =>
      fitted(debate, model, tasksOf(state).juryPassages(state), (shown) =>
        tasksOf(debate.state).expert(state, stances, shown),
      ),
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
  const fits =
    judge.value === null || isOpen(state) || sameStance(state, judge.value.stance || (stances[0] ?? null), wanted);
  const draft = fits
    ? judge
    : await askBench(
        debate,
        "jury/redraft",
        [],
        (shown) => tasksOf(debate.state).redraft(state, [wanted], shown),
        true,
      );
  if (draft.value) recordAnswer(debate, stance, draft.model, draft.value);
  else answerFromRecord(debate, stance);
}

/** The devil's advocate's search. What it finds is ranked by the draft's sentences. */
async function searchDraft(debate: Debate): Promise<string[]> {
  const { state } = debate;
  const query = `${state.setup.question} ${textOf(state, state.answers.at(-1)?.sentences.slice(0, SENTENCES_SEARCHED) ?? [])}`;
  const limit = styleOf(state).advocatePassages;
  const read = 2 * readingPlan(debate).turn;
  const cited = claimsOf(state, state.answers.at(-1)?.sentences ?? []).flatMap(({ passages }) => passages);
  const lookup = {
    by: "advocate",
    query,
    outward: counterQuery(state, state.answers.at(-1)?.stance ?? null),
    limit,
    skip: quotedSoFar(state),
    ...(read > 0 && { reach: { read, skip: positionsOf(state, cited) } }),
  };
  return (await lookUp(debate, "jury/advocate", [lookup])).flat();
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
    (model) =>
      fitted(debate, model, passages, (shown) => tasksOf(debate.state).advocate(state, found, passages, shown)),
  );
  if (value) recordClaim(debate, "advocate", null, value);
  else warn(debate, note("no-advocate"));
}

async function reviewByJudge(debate: Debate, claim: string): Promise<Objection> {
  const { value } = await askBench(debate, "jury/review", [], (shown) =>
    tasksOf(debate.state).review(debate.state, claim, shown),
  );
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
  const passages = claimsOf(state, [objection.claim, ...(state.answers.at(-1)?.sentences ?? [])]).flatMap(
    (claim) => claim.passages,
  );
  const { model, value } = await askBench(debate, "jury/revise", passages, (shown) =>
    tasksOf(debate.state).redraft(state, stances, shown),
  );
  if (value) recordAnswer(debate, sameStance(state, value.stance || drafted, drafted) ? drafted : null, model, value);
  else fallBack(debate, null);
  await besideClerk(debate, "revision");
}

/** A sentence that failed its check goes back to the judge once, with the reason. */
async function mendSentences(debate: Debate): Promise<void> {
  const { state } = debate;
  const { repair } = tasksOf(state);
  const failed = failedSentences(state);
  if (!repair || failed.length === 0 || !state.clerk || state.spentLimit) return;
  const cited = failed.flatMap(({ passages }) => passages);
  const { value } = await askBench(debate, "jury/repair", cited, (shown) => repair(state, failed, shown));
  if (!value?.repairs.length) return;
  recordRepairs(debate, value.repairs);
  await besideClerk(debate, "repairs");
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
  await mendSentences(debate);

  // When the budget ran out before the clerk saw the answer, claims that it did check serve the user better.
  const answer = state.answers.at(-1);
  if (isUnread(state, answer) && state.spentLimit && state.clerk) fallBack(debate, answer?.stance ?? null);
}
