import { ClerkFailure } from "../../checker/clerk.ts";
import { sharedWords } from "../../checker/encoder/clerk.ts";
import { bySource, premiseOf, type Reader, read, readTogether } from "../../checker/encoder/reader.ts";
import { forStance, type Statement, statementOf } from "../../checker/encoder/statement.ts";
import { possibleClerks } from "../../checker/examine.ts";
import { failureEvents } from "../../prompts/task.ts";
import { isEncoder, type Weighing } from "../../record/entailment.ts";
import { excerptFrom, type State } from "../../record/state.ts";
import { bearingOf, LEVELS } from "../../referee/entailment.ts";
import { understudies } from "../../referee/seating.ts";
import { allStances } from "../../referee/stances.ts";
import { weighed, weighingsOf } from "../../referee/weighing.ts";
import { type Debate, emitAll } from "../debate.ts";
import { styleOf } from "./style.ts";

/** Of one source. More are slower to read, and are read no better. */
const READ_TOGETHER = 3;
/** A passage that the search for the question did not rank first is read only if it has this share of its words. */
const LEAST_SHARED_WORDS = 0.5;

/** Whether an encoder reads the passages themselves, in place of each quotation. */
export function weighsPassages(state: State): boolean {
  return styleOf(state).quotes && !state.parse?.selfContained && isEncoder(possibleClerks(state)[0]);
}

async function weighStance(reader: Reader, state: State, stance: string, statement: Statement): Promise<Weighing[]> {
  const excerptOf = (id: string) => excerptFrom(state, id);
  const known = weighingsOf(state, stance);
  const best = state.searches[0]?.passages.slice(0, READ_TOGETHER + 1) ?? [];
  const unread = state.passages
    .map(({ id }) => id)
    .filter((id) => !known.some(({ passages }) => passages.includes(id)))
    .filter((id) => best.includes(id) || sharedWords(premiseOf([excerptOf(id)]), statement.text) >= LEAST_SHARED_WORDS);

  const added: Weighing[] = [];
  async function readFirst(passages: string[]): Promise<Weighing> {
    const excerpts = passages.map(excerptOf);
    const usual = excerpts[0]?.origin.date ? LEVELS.notice : LEVELS.likely;
    const least = known.length + added.length === 0 ? LEVELS.faint : usual;
    const { scores, basis } = await readTogether(reader, excerpts, statement.text, least);
    const needed = passages.filter((_, index) => basis.some((one) => one === excerpts[index]));
    return { stance, statement: statement.text, passages, basis: needed, scores: forStance(statement, scores) };
  }

  /** A further passage tells against what its source was found to say only if it does so beside those passages. */
  async function readFurther(id: string, said: Weighing | undefined): Promise<Weighing> {
    const alone = await readFirst([id]);
    if (!said || [bearingOf(said.scores), "beside"].includes(bearingOf(alone.scores))) return alone;
    const passages = [...said.basis, id];
    const scores = forStance(statement, await read(reader, passages.map(excerptOf), statement.text));
    return { ...alone, passages, basis: bearingOf(scores) === bearingOf(alone.scores) ? [id] : said.basis, scores };
  }

  for (const ids of bySource(unread, excerptOf)) {
    const { location } = excerptOf(ids[0] as string).origin;
    const ofSource = () =>
      [...known, ...added].filter(({ passages }) => excerptOf(passages[0] as string).origin.location === location);
    if (ofSource().length === 0) added.push(await readFirst(ids.splice(0, READ_TOGETHER)));
    for (const id of ids)
      added.push(
        await readFurther(
          id,
          ofSource().find(({ scores }) => bearingOf(scores) !== "beside"),
        ),
      );
  }
  return added;
}

/** Has the encoder read, against each stance, the passages that have come in since the last time. */
export async function weighPassages(debate: Debate): Promise<void> {
  const { state } = debate;
  if (!state.clerk || !weighsPassages(state)) return;
  const reader = { asker: debate, model: state.clerk };
  const [writer = ""] = understudies(state, null);
  const weighings: Weighing[] = [];
  try {
    for (const stance of allStances(state)) {
      const statement = await statementOf(debate, writer, state.setup.question, stance);
      if (statement) weighings.push(...(await weighStance(reader, state, stance, statement)));
    }
  } catch (error) {
    if (!(error instanceof ClerkFailure)) throw error;
    emitAll(debate, failureEvents("clerk", error.asked));
    if (!error.asked.limit) return debate.emit({ type: "clerk-lost", model: reader.model });
  }
  if (weighings.length > 0 || !state.weighings) debate.emit({ type: "weighed", weighings });
}

/** Those of a search's passages that a speaker could use against a stance. With none, no model need be asked. */
export function tellingAgainst(state: State, stance: string | null, found: string[]): string[] {
  if (!state.weighings) return found;
  const against = weighed(state, "against", stance).flatMap(({ basis }) => basis);
  return found.filter((id) => against.includes(id));
}
