import type { State } from "../../record/state.ts";
import { board } from "../common/briefing.ts";
import { attackTask, defenceTask, draftTask, lastVoteTask } from "./compact/debater.ts";
import { advocateTask, expertTask, judgeTask, redraftTask, reviewTask } from "./compact/judge.ts";
import { juryPassages } from "./compact/juror.ts";
import { quotingAttack, quotingDefence, quotingDraft } from "./compact/quoter.ts";
import { debateSoFar } from "./full/board.ts";
import { attack, defence, lastVote } from "./full/debater.ts";
import { dossier } from "./full/dossier.ts";
import { draft } from "./full/draft.ts";
import { advocate, expert, judge, redraft, repair, review } from "./full/judge.ts";
import type { Tasks } from "./spoken.ts";
import { styleOf } from "./style.ts";

/** Each has one reply schema, whatever the question, since providers compile every new one and limit how many. */
const FULL: Tasks = {
  debatePassages: (state, onTrial) => debateSoFar(state, onTrial).passages,
  juryPassages: (state) => dossier(state).passages,
  ...{ draft, attack, defence, lastVote, judge, expert, redraft, review, advocate, repair },
};

/** Their schemas list the ids and stances on offer, so that a grammar leaves no wrong one to write. */
const GUIDED: Tasks = {
  debatePassages: (state, onTrial) => board(state, onTrial).passages,
  juryPassages,
  draft: (state, seat, _notes, shown) => draftTask(state, seat, shown),
  attack: attackTask,
  defence: defenceTask,
  lastVote: lastVoteTask,
  judge: judgeTask,
  expert: expertTask,
  redraft: redraftTask,
  review: reviewTask,
  advocate: advocateTask,
  repair: null,
};

const QUOTING: Tasks = {
  ...GUIDED,
  draft: (state, seat, _notes, shown) => quotingDraft(state, seat, shown),
  attack: quotingAttack,
  defence: quotingDefence,
};

export function tasksOf(state: State): Tasks {
  if (styleOf(state).quotes && state.facts.length > 0) return QUOTING;
  return styleOf(state).guided ? GUIDED : FULL;
}
