import type { Query } from "../../evidence/evidence.ts";
import { materialExcerpts, rankExcerpts } from "../../evidence/material.ts";
import { kindOf } from "../../evidence/text/kinds.ts";
import { estimatePromptTokens, estimateTokens } from "../../models/tokens.ts";
import type { Task } from "../../prompts/task.ts";
import type { Excerpt, Matched, Origin, Retrieval } from "../../record/evidence.ts";
import { note } from "../../record/notes.ts";
import type { Passage, Source } from "../../record/parts.ts";
import { byId, excerptFrom, languageOf, type State, sourceOf } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { type Debate, warn } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import { commonPassages } from "./briefing.ts";

export const LONGEST_QUERY = 300;
const MOST_MATERIAL_TOKENS = 100_000;
const LEAST_MATERIAL_TOKENS = 2000;
/** Every turn carries the material, so the drafts may spend only this share of the cost limit on it. */
const MATERIAL_COST_SHARE = 0.35;

/** Gives excerpts their ids. One that the run has seen keeps the id that it has. */
export function admit(debate: Debate, excerpts: Excerpt[]): string[] {
  const { state } = debate;
  const added: { sources: Source[]; passages: Passage[] } = { sources: [], passages: [] };
  const sourceKey = ({ location, kind, reliability }: Origin) => `${kind} ${reliability} ${location}`;
  const passageKey = ({ source, lines, text }: Omit<Passage, "id">) => `${source} ${lines} ${text}`;
  const sources = new Map(state.sources.map((source) => [sourceKey(source), source.id]));
  const passages = new Map(state.passages.map((passage) => [passageKey(passage), passage.id]));
  const ids = excerpts.map(({ origin, ...fields }) => {
    const source = sources.get(sourceKey(origin)) ?? `S${sources.size + 1}`;
    if (!sources.has(sourceKey(origin))) added.sources.push({ id: source, ...origin });
    sources.set(sourceKey(origin), source);
    const key = passageKey({ source, ...fields });
    const id = passages.get(key) ?? `P${passages.size + 1}`;
    if (!passages.has(key)) added.passages.push({ id, source, ...fields });
    passages.set(key, id);
    return id;
  });
  if (added.passages.length > 0) debate.emit({ type: "admitted", ...added });
  return ids;
}

export interface Lookup {
  by: string | null;
  query: string;
  limit: number;
  /** The query to send out instead, written by a call that has not seen the user's material. */
  outward?: string | undefined;
  /** Passages that the search is to look past. */
  skip?: string[];
  /** Asks for whole sections in place of `limit` passages. */
  reach?: Partial<Pick<Query, "kind" | "text" | "read" | "readAll" | "at" | "skip">>;
  /** The sections that it matches are those that the question matches. */
  isSurvey?: boolean;
}

export function positionsOf(state: State, ids: string[]): NonNullable<Query["skip"]> {
  return [...new Set(ids)].flatMap((id) => {
    const { position } = byId(state.passages, id);
    return position === undefined ? [] : { location: sourceOf(state, id).location, position };
  });
}

/** Keeps what is known of the sections that match the question: which there are, and which somebody has read. */
function noteSections(debate: Debate, { matched = [], isWhole }: Retrieval, isSurvey = false): void {
  const { sections } = debate.state;
  const isSame = (a: Matched) => (b: Matched) => a.location === b.location && a.section === b.section;
  const known = sections.map((one) => (!one.read && matched.find(isSame(one))?.read ? { ...one, read: true } : one));
  const all = [...known, ...(isSurvey ? matched.filter((one) => !sections.some(isSame(one))) : [])];
  if (isSurvey && isWhole) debate.emit({ type: "surveyed", sections: all, isWhole });
  else if (all.some((one, index) => one !== sections[index])) debate.emit({ type: "surveyed", sections: all });
}

/** A search for a quotation would find only that quotation. */
export function quotedSoFar(state: State): string[] {
  return styleOf(state).quotes ? [...new Set(state.claims.flatMap(({ cited }) => cited))] : [];
}

/**
 * Runs searches side by side, and returns the passages' ids for each, in the order asked.
 * With `apart`, each also looks past what those before it found.
 */
export async function lookUp(debate: Debate, key: string, lookups: Lookup[], apart = false): Promise<string[][]> {
  const { state } = debate;
  if (!canSearch(state)) return lookups.map(() => []);
  const topics = state.parse?.keywords ?? [];
  const pages = state.sources.flatMap(({ kind, location }) => (kind === "web" ? location : []));
  const spare = apart ? lookups.reduce((sum, { limit }) => sum + limit, 0) : 0;
  const results = await Promise.all(
    lookups.map(async ({ by, query, limit, outward, skip = [], reach, isSurvey }) => {
      const sent = (outward ?? (state.setup.guardQueries ? topics.join(" ") : query))
        .slice(0, LONGEST_QUERY)
        .toWellFormed();
      // The question in the language of the documents lets its words find them.
      const text = [query, state.parse?.translation].filter(Boolean).join(" ");
      const asked = {
        text,
        outward: sent,
        topics,
        lang: languageOf(state),
        limit: limit + skip.length + spare,
        ...(reach && { pages, ...reach }),
      };
      return {
        by,
        query: outward || query,
        limit: reach ? Infinity : limit,
        skip,
        isSurvey,
        result: await debate.search(key, asked),
      };
    }),
  );
  const seen = new Set<string>();
  const dealt: string[] = [];
  return results.map(({ by, query, limit, skip, isSurvey, result }) => {
    for (const failure of result.failures) warn(debate, note("search-failed", failure));
    if (result.wordsOnly) warn(debate, note("words-only"));
    const skipped = [...skip, ...dealt].map((id) => excerptFrom(state, id));
    const isNew = ({ text, origin }: Excerpt) =>
      !skipped.some((known) => known.text === text && known.origin.location === origin.location);
    const passages = admit(debate, result.excerpts.filter(isNew).slice(0, limit));
    noteSections(debate, result, isSurvey);
    if (apart) dealt.push(...passages);
    if (!seen.has(`${by} ${query}`))
      debate.emit({ type: "found", search: { round: state.round, by, query, passages } });
    seen.add(`${by} ${query}`);
    return passages;
  });
}

export function smallestContext(debate: Debate): number {
  return Math.min(...debate.state.setup.models.map((model) => debate.traits(model).contextTokens));
}

export function materialTokens(state: State): number {
  return state.passages.reduce(
    (sum, { id, text }) => sum + (sourceOf(state, id).kind === "material" ? estimateTokens(text) : 0),
    0,
  );
}

/** Puts the material under review before every seat: all of it, or what bears most on the question and a warning. */
export function admitMaterial(debate: Debate): void {
  const { material, question } = debate.state.setup;
  if (material.length === 0) return;
  const excerpts = materialExcerpts(material, debate.state.startedAt);
  const affordable = debate.affordableTokens(
    debate.state.seats.map(({ model }) => model),
    MATERIAL_COST_SHARE,
  );
  let room = Math.min(
    smallestContext(debate) * 0.45,
    MOST_MATERIAL_TOKENS,
    Math.max(LEAST_MATERIAL_TOKENS, affordable),
  );
  const fitting = new Set(
    rankExcerpts(excerpts, question).filter((excerpt) => {
      room -= estimateTokens(excerpt.text) + 20;
      return room >= 0;
    }),
  );
  admit(
    debate,
    excerpts.filter((excerpt) => fitting.has(excerpt)),
  );
  if (fitting.size < excerpts.length) {
    debate.emit({ type: "material-cut" });
    warn(debate, note("material-cut", fitting.size, excerpts.length));
  }
  if (excerpts.some(({ lines, origin }) => lines !== null && kindOf(origin.location) !== "table"))
    warn(debate, note("no-code-run"));
}

/** Builds a task over the common passages and `extra`, leaving out the last ones until it fits the model. */
export function fitted<T>(
  debate: Debate,
  model: string,
  extra: string[],
  build: (shown: string[]) => Task<T>,
): Task<T> {
  const shown = [...new Set([...commonPassages(debate.state), ...extra])];
  const { contextTokens } = debate.traits(model);
  for (;;) {
    const whole = build(shown);
    // Room for a long reply must not crowd the evidence out of a small context.
    const task = { ...whole, maxOutputTokens: Math.min(whole.maxOutputTokens, Math.round(contextTokens / 4)) };
    const [size, room] = [estimatePromptTokens(task), contextTokens - task.maxOutputTokens];
    if (shown.length === 0 || size <= room) return task;
    warn(debate, note("prompt-trimmed", model));
    // Half of the excess at a time, so that a thousand passages take few tries.
    shown.splice(-Math.max(1, Math.floor((shown.length * (size - room)) / size / 2)));
  }
}
