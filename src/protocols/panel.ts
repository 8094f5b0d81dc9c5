import type { Event } from "../record/events.ts";
import { note } from "../record/notes.ts";
import type { State } from "../record/state.ts";
import { decide } from "../referee/decision.ts";
import { closePanel, weighVotes } from "../referee/rounds.ts";
import { seatModels, understudies } from "../referee/seating.ts";
import { currentTally, heldStances, liveVoters, sameStance } from "../referee/stances.ts";
import { mergeLabels } from "./clerk/labels.ts";
import { assign, type Debate, warn } from "./debate.ts";
import { admitMaterial, fitted } from "./phases/passages.ts";
import {
  endingStance,
  failRun,
  recordClaim,
  recordVote,
  reveal,
  takeTurns,
  withoutTypedCitations,
} from "./phases/turns.ts";
import { critiqueTask, proposeTask, reviseTask, summaryTask } from "./roles/panellist.ts";

export async function panel(debate: Debate): Promise<Event> {
  const { state } = debate;
  debate.emit({ type: "seated", seats: seatModels(state.setup) });
  admitMaterial(debate);
  await propose(debate);

  debate.emit({ type: "round-opened", round: 1 });
  if (isUnanimous(state)) debate.lookAhead(writeAnswer);
  const [merges] = await Promise.all([mergeLabels(debate, "proposals"), criticise(debate)]);
  merges.forEach(debate.emit);

  const allSound = state.critiques.length > 0 && state.critiques.every(({ verdict }) => verdict === "sound");
  if (!(isUnanimous(state) && allSound)) await revise(debate);

  // The judge starts while the clerk reads any new label, on the likely finding that it is new indeed.
  debate.lookAhead(tallyAndAnswer);
  (await mergeLabels(debate, "revisions")).forEach(debate.emit);
  await tallyAndAnswer(debate);
  return { type: "finished", decision: decide(state) };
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
    const claims = [recordClaim(debate, seat.id, stance, { text: said.reasoning })];
    const position = withoutTypedCitations(state, said.position);
    return { seat: seat.id, stance, position, claims, counter: "", selfConfidence: null, queries: [] };
  });
  reveal(debate, drafts);
}

async function criticise(debate: Debate): Promise<void> {
  const { state } = debate;
  const { value } = await assign(debate, "critic", "critique", understudies(state, null), (model) =>
    fitted(debate, model, [], (shown) => critiqueTask(state, shown)),
  );
  debate.emit({
    type: "critiqued",
    critiques: Object.entries(value ?? {}).map(([seat, { verdict, flaw }]) => ({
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
    recordClaim(debate, seat.id, endingStance(state, seat, said), { text: said.reasoning });
    recordVote(debate, seat, said, { position: said.position });
  }
}

async function tallyAndAnswer(debate: Debate): Promise<void> {
  debate.emit({ type: "settled", moves: weighVotes(debate.state) });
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
  const sentences = (value ? [value.answer] : positions).map((text) => recordClaim(debate, "judge", leader, { text }));
  debate.emit({ type: "answered", answer: { stance: leader, sentences, wrongIf: "", author: model } });
}
