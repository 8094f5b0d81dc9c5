import { ClerkFailure } from "../../checker/clerk.ts";
import { bySource, premiseOf, type Reader, read, readTogether, sharedWords } from "../../checker/encoder/reader.ts";
import { withoutAsides } from "../../checker/encoder/second-look.ts";
import { forStance, type Statement, statementOf } from "../../checker/encoder/statement.ts";
import { possibleClerks } from "../../checker/examine.ts";
import { failureEvents } from "../../prompts/task.ts";
import { isEncoder, type Weighing } from "../../record/entailment.ts";
import { excerptFrom, type State } from "../../record/state.ts";
import { bearingOf, LEVELS, strengthOf } from "../../referee/entailment.ts";
import { understudies } from "../../referee/seating.ts";
import { allStances } from "../../referee/stances.ts";
import { weighed, weighingsOf } from "../../referee/weighing.ts";
import { lookUp } from "../common/passages.ts";
import { type Debate, emitAll } from "../debate.ts";
import { styleOf } from "./style.ts";

/** Passages of one source. Three settle most questions, and more are slow to read. */
const READ_TOGETHER = 3;
const READ_IN_DOUBT = 7;
/** A passage that the search for the question did not rank first is read only if it has this share of its words. */
const LEAST_SHARED_WORDS = 0.5;

/** Whether an encoder reads the passages themselves, in place of each quotation. */
export function weighsPassages(state: State): boolean {
  return styleOf(state).quotes && !state.parse?.selfContained && isEncoder(possibleClerks(state)[0]);
}

/** The question's first search again, for more of its passages. A service is not asked twice for the same. */
async function searchDeeper(debate: Debate): Promise<string[]> {
  const { setup, searches } = debate.state;
  const lookup = { by: null, query: setup.question, outward: searches[0]?.query ?? "", limit: READ_IN_DOUBT + 1 };
  return (await lookUp(debate, "weighing", [lookup])).flat();
}

async function weighStance(
  reader: Reader,
  state: State,
  stance: string,
  statement: Statement,
  findMore: () => Promise<string[]>,
): Promise<Weighing[]> {
  const excerptOf = (id: string) => excerptFrom(state, id);
  const locationOf = (id = "") => excerptOf(id).origin.location;
  const scoresOf = (ids: string[]) => read(reader, ids.map(excerptOf), statement.text);
  const all = weighingsOf(state, stance);
  const known = all.length;
  const isUnread = (id: string) => !all.some(({ passages }) => passages.includes(id));
  const best = state.searches[0]?.passages.slice(0, READ_TOGETHER + 1) ?? [];
  const unread = state.passages
    .map(({ id }) => id)
    .filter(isUnread)
    .filter((id) => best.includes(id) || sharedWords(premiseOf([excerptOf(id)]), statement.text) >= LEAST_SHARED_WORDS);

  /** Where the best passages leave the options in doubt, more of their source is read with them. */
  async function widened(ids: string[]): Promise<string[]> {
    if (all.length > 0 || !state.parse?.options.length || strengthOf(await scoresOf(ids)) >= LEVELS.strong) return ids;
    const more = (await findMore()).filter((id) => locationOf(id) === locationOf(ids[0]));
    return [...new Set([...ids, ...more])].slice(0, READ_IN_DOUBT);
  }

  async function readFirst(passages: string[]): Promise<Weighing> {
    const excerpts = passages.map(excerptOf);
    const usual = excerpts[0]?.origin.date ? LEVELS.notice : LEVELS.likely;
    const together = await readTogether(reader, excerpts, statement.text, all.length === 0 ? LEVELS.faint : usual);
    const { scores, basis } = all.length === 0 ? together : await withoutAsides(reader, together, statement.text);
    const needed = passages.filter((_, index) => basis.some((one) => one === excerpts[index]));
    return { stance, statement: statement.text, passages, basis: needed, scores: forStance(statement, scores) };
  }

  /** A further passage tells against what its source was found to say only if it does so beside those passages. */
  async function readFurther(id: string, said: Weighing | undefined): Promise<Weighing> {
    const alone = await readFirst([id]);
    if (!said || [bearingOf(said.scores), "beside"].includes(bearingOf(alone.scores))) return alone;
    const passages = [...said.basis, id];
    const scores = forStance(statement, await scoresOf(passages));
    return { ...alone, passages, basis: bearingOf(scores) === bearingOf(alone.scores) ? [id] : said.basis, scores };
  }

  for (const ids of bySource(unread, excerptOf)) {
    const ofSource = () => all.filter(({ passages }) => locationOf(passages[0]) === locationOf(ids[0]));
    const said = () => ofSource().find(({ scores }) => bearingOf(scores) !== "beside");
    if (ofSource().length === 0) all.push(await readFirst(await widened(ids.slice(0, READ_TOGETHER))));
    for (const id of ids.filter(isUnread)) all.push(await readFurther(id, said()));
  }
  return all.slice(known);
}

/** Has the encoder read, against each stance, the passages that have come in since the last time. */
export async function weighPassages(debate: Debate): Promise<void> {
  const { state } = debate;
  if (!state.clerk || !weighsPassages(state)) return;
  const reader = { asker: debate, model: state.clerk };
  const [writer = ""] = understudies(state, null);
  const weighings: Weighing[] = [];
  let deeper: Promise<string[]> | undefined;
  const findMore = () => (deeper ??= searchDeeper(debate));
  try {
    for (const stance of allStances(state)) {
      const statement = await statementOf(debate, writer, state.setup.question, stance);
      if (statement) weighings.push(...(await weighStance(reader, state, stance, statement, findMore)));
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
