import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import { summariseVerdict } from "../../record/verdict.ts";
import { decide } from "../../referee/decision.ts";
import { canSearch, dueRetrial } from "../../referee/retrials.ts";
import { blindVote, closeRound, weighVotes } from "../../referee/rounds.ts";
import { castRoles, seatModels, switchRoles } from "../../referee/seating.ts";
import { isOpen } from "../../referee/stances.ts";
import { assumeFindings, besideClerk } from "../common/checking.ts";
import { admitMaterial } from "../common/passages.ts";
import { type Debate, warn } from "../debate.ts";
import type { Protocol } from "../protocol.ts";
import { foreseeCounterSearch } from "./counter-search.ts";
import { hearObjection, ruleAndDraft } from "./jury.ts";
import { buildFactBase, draftBlind, foreseeFirstSearch, parseQuestion } from "./opening.ts";
import { redecide } from "./redecide.ts";
import { retryEvidence, retryIndependence } from "./retrials.ts";
import { attack, defend, isContested, raise, voteOnceMore } from "./round.ts";

export const protocol: Protocol = { play, redecide, summarise: summariseVerdict };

async function play(debate: Debate): Promise<Event> {
  const { state } = debate;
  debate.emit({ type: "seated", seats: seatModels(state.setup) });
  foreseeFirstSearch(debate);
  const queries = await parseQuestion(debate);
  admitMaterial(debate);
  await draftBlind(debate, await buildFactBase(debate, queries));
  // Findings are attacked once they are pooled. A stance can be attacked while the clerk is at work.
  if (isOpen(state)) await besideClerk(debate, "drafts");
  debate.emit({ type: "revealed", tally: blindVote(state) });
  debate.emit(castRoles(state));

  foreseeCounterSearch(debate);
  if (state.blind?.agreement === 100) foreseeEasyVerdict(debate);
  do {
    const round = `round${state.round + 1}`;
    await besideClerk(debate, `${round}/attack`, () => attack(debate));
    raise(debate);
    if (isContested(state)) await besideClerk(debate, `${round}/defence`, () => defend(debate));
    await besideClerk(debate, `${round}/close`, async () => foreseeNextStep(debate));
  } while (await endRound(debate));

  await ruleAndDraft(debate);
  await hearObjection(debate);
  if (canSearch(state) && state.searches.every(({ passages }) => passages.length === 0) && !state.parse?.aboutMaterial)
    warn(debate, note("nothing-found"));
  return { type: "finished", decision: decide(state) };
}

/** Closes the round, holds any retrial, and says whether another round follows. */
async function endRound(debate: Debate): Promise<boolean> {
  const { state } = debate;
  debate.emit({ type: "settled", moves: weighVotes(state) });
  const isLast = closeRound(state).stop !== null && dueRetrial(state, "independence")?.skipped !== null;
  // Where the passages are weighed, a small model's second thoughts add only noise.
  if (isLast && isContested(state) && !isOpen(state) && !state.weighings) {
    await voteOnceMore(debate);
    debate.emit({ type: "settled", moves: weighVotes(state) });
  }

  const close = closeRound(state);
  debate.emit({ type: "round-closed", close });
  if (close.roleSwitch) debate.emit(switchRoles(state, close.roleSwitch));
  if (close.stop === null) return true;
  await retryEvidence(debate);
  return retryIndependence(debate);
}

/** While the clerk checks a round, whoever speaks next starts, both for a defence that holds and for one that fails. */
function foreseeNextStep(debate: Debate): void {
  // An open answer is too long to write twice on a guess.
  if (!isContested(debate.state) || isOpen(debate.state)) return;
  for (const holds of [true, false])
    debate.lookAhead(async (forecast) => {
      assumeFindings(forecast, holds);
      await ((await endRound(forecast)) ? attack(forecast) : ruleAndDraft(forecast));
    });
}

/** After a unanimous blind vote the judge drafts beside the attack, in case the attack and the clerk change nothing. */
function foreseeEasyVerdict(debate: Debate): void {
  debate.lookAhead(async (forecast) => {
    assumeFindings(forecast, true);
    await ruleAndDraft(forecast);
  });
}
