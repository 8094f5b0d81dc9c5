import { fitted, lookUp } from "../protocols/common/passages.ts";
import type { Debate } from "../protocols/debate.ts";
import { isEncoder } from "../record/entailment.ts";
import { answerTask } from "./answer-task.ts";
import type { Ballot } from "./marking.ts";

const VOTING_TEMPERATURE = 0.7;
const MOST_VOTES = 200;
const OWN_PASSAGES = 10;

/** A baseline's answers, less those that failed, and the keys of its calls in waves that ran one after another. */
export interface Played {
  ballots: Ballot[];
  waves: string[][];
}

/** Shows all that a seat reads before its draft. If the debate failed before them, the question is searched. */
export async function shareEvidence(debate: Debate): Promise<void> {
  const { state } = debate;
  const { question } = state.setup;
  if (state.searches.length === 0)
    await lookUp(debate, "facts", [{ by: null, query: question, outward: question, limit: OWN_PASSAGES }]);
  const found = new Set([
    ...state.facts.map((fact) => fact.passage),
    ...state.reading,
    ...state.searches.flatMap((one) => one.passages),
  ]);
  debate.emit({ type: "grounded", facts: [...found].map((passage, index) => ({ id: `F${index + 1}`, passage })) });
}

async function answer(debate: Debate, key: string, model: string, temperature: number): Promise<Ballot[]> {
  const { contextTokens } = debate.traits(model);
  const task = fitted(debate, model, [], (shown) => answerTask(debate.state, shown, temperature, contextTokens));
  const { value } = await debate.ask(key, model, task);
  return value ? [{ stance: value.shortAnswer, sentences: value.answer }] : [];
}

/** A judge or a clerk that is named apart is often the strongest model, and a baseline without it is easy to beat. */
function lineUp({ state: { setup } }: Debate): string[] {
  return [...new Set([setup.judge, setup.clerk, ...setup.models].filter((model) => model !== null))].filter(
    (model) => !isEncoder(model),
  );
}

/** One model answers once. */
export async function oneCall(debate: Debate): Promise<Played> {
  return { ballots: await answer(debate, "one-call", lineUp(debate)[0] ?? "", 0), waves: [["one-call"]] };
}

/** The models answer in turn, each time afresh, until their calls together are as large as `size`. */
export async function equalVote(debate: Debate, size: number, sizeOf: (key: string) => number): Promise<Played> {
  const models = lineUp(debate);
  const ballots: Ballot[][] = [];
  const waves: string[][] = [];
  for (let count = models.length; count > 0; ) {
    const turns = Array.from({ length: count }, (_, index) => ballots.length + index);
    const keyOf = (turn: number) => `vote/${turn}`;
    const cast = turns.map((turn) =>
      answer(debate, keyOf(turn), models[turn % models.length] ?? "", VOTING_TEMPERATURE),
    );
    ballots.push(...(await Promise.all(cast)));
    waves.push(turns.map(keyOf));
    const used = waves.flat().reduce((sum, key) => sum + sizeOf(key), 0);
    const missing = used > 0 ? Math.ceil(((size - used) * ballots.length) / used) : 0;
    count = Math.min(missing, MOST_VOTES - ballots.length);
  }
  return { ballots: ballots.flat(), waves };
}
