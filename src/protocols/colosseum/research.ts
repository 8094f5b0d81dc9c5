import { estimatePromptTokens, estimateTokens } from "../../models/tokens.ts";
import { type SeatState, type State, sourceOf } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { fitted, type Lookup, lookUp, positionsOf } from "../common/passages.ts";
import { takeTurns } from "../common/turns.ts";
import type { Debate } from "../debate.ts";
import type { Notes, Request, SpokenDraft } from "../styles/spoken.ts";
import { tasksOf } from "../styles/tasks.ts";
import { readingPlan, WRITING_COST } from "./reading.ts";

const MOST_RESEARCH_STEPS = 3;

interface Drafter extends Omit<Notes, "mayAsk" | "replyTokens"> {
  seat: SeatState;
  spentTokens: number;
}

/** Only what the record already holds can be opened, and never an address. */
function placeNamed(state: State, target: string) {
  const id = /\b[PSU]\d+\b/i.exec(target)?.[0].toUpperCase() ?? "";
  const section = id.startsWith("U") && state.sections[Number(id.slice(1)) - 1];
  if (section) return { location: section.location, section: section.section };
  const passage = state.passages.find((one) => one.id === id);
  const source = passage ? sourceOf(state, id) : state.sources.find((one) => one.id === id);
  return (
    source && { location: source.location, ...(passage?.position !== undefined && { position: passage.position }) }
  );
}

function lookupFor(state: State, { seat, passages }: Drafter, { action, target }: Request, read: number): Lookup {
  // A seat has seen the user's material, so under the guard its words reach no search service.
  const outward = action === "search" && !state.setup.guardQueries ? target : "";
  const at = action === "open" ? (placeNamed(state, target) ?? { location: "" }) : undefined;
  const skip = positionsOf(state, [...state.reading, ...passages]);
  return {
    by: seat.id,
    query: target,
    outward,
    limit: 0,
    reach: { kind: action, text: target, read, skip, ...(at && { at }) },
  };
}

/** Each seat drafts alone, and may first ask to read more. The seats go step by step, so that ids never depend on timing. */
export async function researchAndDraft(debate: Debate, hands: { seat: SeatState; passages: string[] }[]) {
  const { state } = debate;
  const plan = readingPlan(debate);
  const drafts = new Map<SeatState, SpokenDraft>();
  let drafters: Drafter[] = hands.map((hand) => ({ ...hand, asked: [], spentTokens: 0 }));

  // Few drafts fill half of their room.
  const affordsAnother = (spentTokens: number, size: number) =>
    spentTokens + size + (WRITING_COST * plan.replyTokens) / 2 <= plan.seatTokens;

  for (let step = 0; drafters.length > 0; step++) {
    const turns = drafters.map((drafter) => {
      const taskIf = (mayAsk: boolean) =>
        fitted(debate, drafter.seat.model, [...drafter.passages, ...state.reading], (shown) =>
          tasksOf(state).draft(state, drafter.seat, { ...drafter, mayAsk, replyTokens: plan.replyTokens }, shown),
        );
      const couldAsk = plan.request > 0 && canSearch(state) && !state.isAllRead && step < MOST_RESEARCH_STEPS;
      const task = taskIf(couldAsk);
      const size = estimatePromptTokens(task);
      const mayAsk = couldAsk && affordsAnother(drafter.spentTokens + size, size);
      return {
        ...drafter,
        size,
        spentTokens: drafter.spentTokens + size,
        mayAsk,
        task: mayAsk === couldAsk ? task : taskIf(false),
      };
    });
    const key = step === 0 ? "draft" : `draft${step + 1}`;
    const spoken = (await takeTurns(debate, key, turns, ({ task }) => task)).map((turn) => ({
      ...turn,
      spentTokens: turn.spentTokens + WRITING_COST * estimateTokens(JSON.stringify(turn.said)),
    }));
    // A seat that asks and also answers at length may have spent what its request needed.
    const asking = spoken.filter(
      ({ mayAsk, said, spentTokens, size }) =>
        mayAsk && said.requests?.length && (!said.position || affordsAnother(spentTokens, size)),
    );
    for (const turn of spoken) if (!asking.includes(turn)) drafts.set(turn.seat, turn.said);

    const requests = asking.flatMap((turn) => (turn.said.requests ?? []).map((request) => ({ turn, request })));
    const found = await lookUp(
      debate,
      `${key}/requests`,
      requests.map(({ turn, request }) => lookupFor(state, turn, request, plan.request)),
    );
    drafters = asking.map((turn) => {
      const own = requests.flatMap((one, index) =>
        one.turn === turn ? { ...one.request, ids: found[index] ?? [] } : [],
      );
      return {
        ...turn,
        passages: [...own.flatMap(({ ids }) => ids), ...turn.passages],
        asked: [
          ...turn.asked,
          ...own.map(({ action, target, ids }) => `${action} ${JSON.stringify(target)}: ${ids.length} new passages`),
        ],
      };
    });
  }
  return hands.flatMap(({ seat }) => {
    const said = drafts.get(seat);
    return said ? { seat, said } : [];
  });
}
