// The turns of a debater who quotes. On a CPU a word that is written costs as much as three that are read, and a start
// that prompts share is read once, so each turn adds little to the opening and asks for less.
import { bySource } from "../../../checker/encoder/reader.ts";
import { choice, keyed, list, object, text } from "../../../prompts/fields.ts";
import { lines } from "../../../prompts/text.ts";
import type { Conflict } from "../../../record/parts.ts";
import { byId, excerptFrom, type SeatState, type State } from "../../../record/state.ts";
import { declaredStance, voters } from "../../../referee/stances.ts";
import { CANNOT_TELL } from "../../../referee/text/reserved.ts";
import { stanceFields } from "../../common/ballot.ts";
import { form, morePassages, opening, personaOf, reminder, taskData } from "../../common/briefing.ts";
import { turn } from "./debater.ts";

const QUOTE = { quote: "a passage's id" };

/** With no options on offer, sources may hold different answers, so the seats take those of the fact base in turn. */
function leadOf(state: State, seat: SeatState, shown: string[]): string[] {
  const sources = bySource(shown, (id) => excerptFrom(state, id));
  if (state.parse?.options.length || sources.length < 2) return [];
  return sources[voters(state).indexOf(seat) % sources.length] ?? [];
}

export function quotingDraft(state: State, seat: SeatState, shown: string[]) {
  const stance = stanceFields(state);
  const lead = leadOf(state, seat, shown);
  const prompt = lines(
    opening(state, shown),
    "Answer by yourself, from the passage that decides it.",
    stance.rule,
    form({ claims: [QUOTE], position: "your answer, as one short sentence", ...stance.form }),
    reminder(state),
    personaOf(seat),
    lead.length > 0 && `Give the answer that ${lead.join(" or ")} gives, if any.`,
  );
  const claim = object({ quote: choice(lead.length > 0 ? lead : shown) });
  const shape = object({ claims: list(claim, 1, 2), position: text(240), ...stance.fields });
  return turn("draft", seat, prompt, taskData(state, shown), shape, 400);
}

const stanceOf = (state: State, seat: SeatState) => JSON.stringify(declaredStance(state, seat) ?? CANNOT_TELL);

export function quotingAttack(state: State, seat: SeatState, rival: SeatState, found: string[], shown: string[]) {
  const fresh = found.filter((id) => shown.includes(id));
  const quotable = fresh.length > 0 ? fresh : shown;
  const stance = stanceFields(state);
  const prompt = lines(
    opening(state, shown),
    morePassages(state, fresh, shown),
    `Your rival answers ${stanceOf(state, rival)}. Quote ${quotable.join(" or ")} if it shows that wrong; if not, make no point.`,
    seat.votes && `Your own answer is ${stanceOf(state, seat)}; change it only if it is shown wrong.`,
    form({ points: [{ target: "stance", ...QUOTE }], ...stance.form }),
  );
  const point = object({ target: choice(["stance"], "stance"), quote: choice(quotable) });
  const shape = object({ points: list(point, 0, 1), ...stance.fields });
  const data = { ...taskData(state, shown, seat), fresh, rivalStance: declaredStance(state, rival) };
  return turn("attack", seat, prompt, data, shape, 200);
}

export function quotingDefence(state: State, seat: SeatState, points: Conflict[], found: string[], shown: string[]) {
  const attacks = points.map(({ id, claim }) => ({ id, claim: byId(state.claims, claim) }));
  const stance = stanceFields(state);
  const prompt = lines(
    opening(state, shown),
    morePassages(state, [...attacks.flatMap(({ claim }) => claim.cited), ...found], shown),
    `You answered ${stanceOf(state, seat)}.`,
    ...attacks.map(({ id, claim }) => `Attack ${id} quotes ${claim.cited} against you.`),
    `Answer "rebut" and quote a passage that shows you right; or "concede", and change your stance.`,
    form({ replies: { "the attack's id": { answer: "…", ...QUOTE } }, ...stance.form }),
    reminder(state),
  );
  const reply = object({ answer: choice(["rebut", "partly", "concede"]), quote: choice(shown) });
  const keys = attacks.map(({ id }) => id);
  const items = attacks.map(({ id, claim }) => ({ id, text: claim.text }));
  const shape = object({ replies: keyed(keys, () => reply), ...stance.fields });
  return turn("defence", seat, prompt, { ...taskData(state, shown, seat), items }, shape, 200 + 50 * points.length);
}
