import { EMPTY_CHECKLIST } from "../../checker/clerk.ts";
import { LABEL_CONTROLS } from "../../checker/controls.ts";
import { consultClerk } from "../../checker/examine.ts";
import { isCode } from "../../record/answer-text.ts";
import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import type { State } from "../../record/state.ts";
import { summariseVerdict } from "../../record/verdict.ts";
import { understudies } from "../../referee/seating.ts";
import {
  blindTally,
  currentTally,
  doubtfulLabels,
  heldStances,
  liveVoters,
  sameStance,
} from "../../referee/stances.ts";
import { admit, admitMaterial, fitted, lookUp } from "../common/passages.ts";
import {
  endingStance,
  failRun,
  recordClaim,
  recordDrafts,
  recordVote,
  takeTurns,
  withoutTypedCitations,
} from "../common/turns.ts";
import { sentencesIn } from "../common/written.ts";
import { assign, type Debate, emitAll, warn } from "../debate.ts";
import type { Protocol } from "../protocol.ts";
import { styleOf } from "../styles/style.ts";
import { closePanel, countMoves, decidePanel, redecide, seatPanel } from "./rules.ts";
import { critiqueTask, proposeTask, reviseTask, summaryTask } from "./tasks.ts";

export const protocol: Protocol = { play, redecide, summarise: summariseVerdict };

async function play(debate: Debate): Promise<Event> {
  const { state } = debate;
  debate.emit({ type: "seated", seats: seatPanel(state.setup) });
  admitMaterial(debate);
  await admitReferences(debate);
  await propose(debate);

  debate.emit({ type: "round-opened", round: 1 });
  if (isUnanimous(state)) debate.lookAhead(writeAnswer);
  const [merges] = await Promise.all([mergeLabels(debate, "proposals"), criticise(debate)]);
  emitAll(debate, merges);

  const allSound = state.critiques.length > 0 && state.critiques.every(({ verdict }) => verdict === "sound");
  if (!(isUnanimous(state) && allSound)) await revise(debate);

  // The judge starts while the clerk reads any new label, on the likely finding that it is new indeed.
  debate.lookAhead(tallyAndAnswer);
  emitAll(debate, await mergeLabels(debate, "revisions"));
  await tallyAndAnswer(debate);
  return { type: "finished", decision: decidePanel(state) };
}

/** A follow-up sees what the earlier answer rested on, and what the earlier references say to the new question. */
async function admitReferences(debate: Debate): Promise<void> {
  const { follows, question } = debate.state.setup;
  if (!follows) return;
  const inherited = admit(debate, follows.excerpts);
  const found = await lookUp(debate, "references", [{ by: null, query: question, limit: styleOf(debate.state).facts }]);
  const facts = [...new Set([...inherited, ...found.flat()])].map((passage, at) => ({ id: `F${at + 1}`, passage }));
  if (facts.length > 0) debate.emit({ type: "grounded", facts });
}

/** The clerk judges the labels that code could not. With no fit clerk they stay apart. */
async function mergeLabels(debate: Debate, key: string): Promise<Event[]> {
  const { state } = debate;
  const pairs = doubtfulLabels(state);
  if (pairs.length === 0) return [];
  const checklist = { ...EMPTY_CHECKLIST, question: state.setup.question, pairs };
  const { readings, events } = await consultClerk(debate, `clerk/${key}`, state, checklist, LABEL_CONTROLS);
  const labels = pairs.map(([a, b], index) => ({ a, b, same: readings?.same[index] ?? false }));
  return [...events, { type: "checked", marks: [], bearings: [], labels }];
}

function isUnanimous(state: State): boolean {
  return currentTally(state).agreement === 100;
}

async function propose(debate: Debate): Promise<void> {
  const { state } = debate;
  const spoken = await takeTurns(
    debate,
    "propose",
    state.seats.map((seat) => ({ seat })),
    ({ seat }) => fitted(debate, seat.model, [], (shown) => proposeTask(state, seat, shown)),
  );
  const drafts = spoken.map(({ seat, said }) => {
    const stance = endingStance(state, seat, said);
    const claims = [recordClaim(debate, seat.id, stance, { text: said.working || said.position })];
    const position = withoutTypedCitations(state, said.position);
    return { seat: seat.id, stance, position, claims, counter: "", selfConfidence: null, queries: [] };
  });
  recordDrafts(debate, drafts);
  debate.emit({ type: "revealed", tally: blindTally(state) });
}

async function criticise(debate: Debate): Promise<void> {
  const { state } = debate;
  const { value } = await assign(debate, "critic", "critique", understudies(state, null), (model) =>
    fitted(debate, model, [], (shown) => critiqueTask(state, shown)),
  );
  debate.emit({
    type: "critiqued",
    critiques: (value?.critiques ?? [])
      .filter(({ id }) => id)
      .map(({ id: seat, verdict, flaw }) => ({
        seat,
        verdict,
        flaw: withoutTypedCitations(state, flaw),
      })),
  });
}

async function revise(debate: Debate): Promise<void> {
  const { state } = debate;
  const spoken = await takeTurns(
    debate,
    "revise",
    liveVoters(state).map((seat) => ({ seat })),
    ({ seat }) => fitted(debate, seat.model, [], (shown) => reviseTask(state, seat, shown)),
  );
  if (liveVoters(state).length === 0) failRun("No model gave a usable answer", state);
  for (const { seat, said } of spoken) {
    recordClaim(debate, seat.id, endingStance(state, seat, said), { text: said.working || said.position });
    recordVote(debate, seat, said, { position: said.position });
  }
}

async function tallyAndAnswer(debate: Debate): Promise<void> {
  debate.emit({ type: "settled", moves: countMoves(debate.state) });
  debate.emit({ type: "round-closed", close: closePanel(debate.state) });
  await writeAnswer(debate);
}

async function writeAnswer(debate: Debate): Promise<void> {
  const { state } = debate;
  const { leader } = currentTally(state);
  const { model, value } = await assign(debate, "judge", "summary", understudies(state, state.setup.judge), (model) =>
    fitted(debate, model, [], (shown) => summaryTask(state, shown)),
  );
  if (!value) warn(debate, note("no-judge"));
  const positions = (leader === null ? heldStances(state) : [leader]).flatMap(
    (stance) => liveVoters(state).find((seat) => sameStance(state, seat.stance, stance))?.position ?? [],
  );
  const parts = sentencesIn(value?.answer ?? positions.join(" ")).filter(({ text }) => text);
  const sentences = parts.map(({ form, text, hasStress }) =>
    recordClaim(debate, "judge", leader, { text, hasStress, isCode: isCode(form) }),
  );
  const forms = parts.map(({ form }) => form);
  debate.emit({ type: "answered", answer: { stance: leader, sentences, forms, wrongIf: "", author: model } });
}
