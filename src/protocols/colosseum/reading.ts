import { byId, type State, sourceOf } from "../../record/state.ts";
import { voters } from "../../referee/stances.ts";
import { type Lookup, materialTokens, smallestContext } from "../common/passages.ts";
import type { Debate } from "../debate.ts";
import { styleOf } from "../styles/style.ts";

const CHARACTERS_A_TOKEN = 3.5;
const TOKENS = { least: 1000, simple: 2000, weighty: 16_000, open: 40_000 };
/** The share of the cost limit that the drafts may take, requests to read more included. */
const DRAFTS_SHARE = 0.6;
/** Of a seat's part of that. It must be able to read this twice, with ids and instructions, and still write a draft. */
const READING_SHARE = 0.22;
/** A token that is written costs about as much as this many that are read. */
export const WRITING_COST = 5;
/** The share of the smallest context that the material and the first reading may fill. */
const CONTEXT_SHARE = 0.5;
/** The shares of the cost limit and of its context that the judge may spend on passages that nobody cited. */
const JUDGE_SHARE = 0.08;
const JUDGE_CONTEXT_SHARE = 0.25;

function wantedTokens({ parse, setup }: State): number {
  if (parse?.shape === "open") return TOKENS.open;
  const isSimple = parse?.type === "factual" && parse.stakes !== "high" && setup.material.length === 0;
  return isSimple ? TOKENS.simple : TOKENS.weighty;
}

/** How much a run reads: by its question, its smallest context and its cost limit. Nothing, where it reads no sections. */
export function readingPlan(debate: Debate) {
  const { state } = debate;
  const [material, context] = [materialTokens(state), smallestContext(debate)];
  const seatTokens = debate.affordableTokens(
    voters(state).map(({ model }) => model),
    DRAFTS_SHARE,
  );
  const within = (share: number) =>
    Math.max(
      TOKENS.least,
      Math.min(wantedTokens(state), Math.min(share * seatTokens, CONTEXT_SHARE * context) - material),
    );
  const tokens = within(READING_SHARE);
  const characters = (count: number) => (styleOf(state).readsSections ? Math.round(count * CHARACTERS_A_TOKEN) : 0);
  return {
    first: characters(tokens),
    /** Sources that are shown whole leave nothing to ask for, so they are read only once. */
    whole: characters(within(2 * READING_SHARE)),
    request: characters(Math.max(TOKENS.least, Math.min(4000, tokens / 4))),
    /** For each search before a later turn. */
    turn: characters(Math.max(250, Math.min(1000, tokens / 16))),
    /** What all of one seat's drafting may cost, in tokens read. */
    seatTokens,
    replyTokens: Math.round(
      Math.max(800, Math.min(2000 + (tokens + material) / 2, 10_000, seatTokens / (2 * WRITING_COST), context / 4)),
    ),
  };
}

/** The searches that bring the first reading: the sections on the question, and the code around a diff. */
export function firstReading(debate: Debate, { query, outward }: Lookup): Lookup[] {
  const { state } = debate;
  const { first, whole } = readingPlan(debate);
  if (first === 0) return [];
  const code = state.passages.filter(({ id, lines }) => lines && sourceOf(state, id).kind === "material");
  const names = new Set(code.map(({ id }) => sourceOf(state, id).location));
  const changes = state.setup.material
    .filter(({ name }) => names.has(name))
    .map(({ text }) => text)
    .join("\n");
  const sections = { by: null, query, outward, limit: 0, isSurvey: !changes };
  if (!changes) return [{ ...sections, reach: { read: first, readAll: whole } }];
  // Code takes more tokens than prose of its length.
  const related = { kind: "related", text: changes, read: Math.round(first * 0.65) } as const;
  return [
    { by: null, query: [...names].join(", "), outward: "", limit: 0, isSurvey: true, reach: related },
    { ...sections, reach: { read: Math.round(first * 0.1) } },
  ];
}

/** What the seats read before they drafted, as far as the judge's context and price allow it to read that too. */
export function readByJudge(debate: Debate, model: string): string[] {
  const { state } = debate;
  if (!styleOf(state).readsSections) return [];
  const researched = state.searches.flatMap(({ round, by, passages }) => (round === 0 && by ? passages : []));
  let room =
    Math.min(debate.affordableTokens([model], JUDGE_SHARE), JUDGE_CONTEXT_SHARE * debate.traits(model).contextTokens) -
    materialTokens(state);
  return [...new Set([...state.reading, ...researched])].filter((id) => {
    room -= byId(state.passages, id).text.length / CHARACTERS_A_TOKEN;
    return room >= 0;
  });
}
