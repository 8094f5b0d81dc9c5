import { materialExcerpts, rankExcerpts } from "../../evidence/material.ts";
import { estimatePromptTokens, estimateTokens } from "../../models/tokens.ts";
import type { Task } from "../../prompts/task.ts";
import type { Excerpt } from "../../record/evidence.ts";
import { note } from "../../record/notes.ts";
import type { Passage, Source } from "../../record/parts.ts";
import { excerptFrom, languageOf, type State } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { type Debate, warn } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import { commonPassages } from "./briefing.ts";

export const LONGEST_QUERY = 300;
const MOST_MATERIAL_TOKENS = 100_000;

/** Gives excerpts their ids. One that the run has seen keeps the id that it has. */
export function admit(debate: Debate, excerpts: Excerpt[]): string[] {
  const sources: Source[] = [...debate.state.sources];
  const passages: Passage[] = [...debate.state.passages];
  const intern = <Item extends { id: string }>(
    items: Item[],
    prefix: string,
    fields: Omit<Item, "id">,
    keys: (keyof Item)[],
  ) => {
    const fresh = { id: `${prefix}${items.length + 1}`, ...fields } as Item;
    const known = items.find((item) => keys.every((key) => item[key] === fresh[key]));
    if (!known) items.push(fresh);
    return (known ?? fresh).id;
  };
  const ids = excerpts.map(({ origin, ...passage }) => {
    const source = intern(sources, "S", origin, ["location", "kind", "reliability"]);
    return intern(passages, "P", { source, ...passage }, ["source", "text", "lines"]);
  });
  const added = {
    sources: sources.slice(debate.state.sources.length),
    passages: passages.slice(debate.state.passages.length),
  };
  if (added.passages.length > 0) debate.emit({ type: "admitted", ...added });
  return ids;
}

export interface Lookup {
  by: string | null;
  query: string;
  limit: number;
  /** The query to send out instead, written by a call that has not seen the user's material. */
  outward?: string;
  /** Passages that the search is to look past. */
  skip?: string[];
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
  const spare = apart ? lookups.reduce((sum, { limit }) => sum + limit, 0) : 0;
  const results = await Promise.all(
    lookups.map(async ({ by, query, limit, outward, skip = [] }) => {
      const sent = (outward ?? (state.setup.guardQueries ? topics.join(" ") : query))
        .slice(0, LONGEST_QUERY)
        .toWellFormed();
      const asked = { text: query, outward: sent, topics, lang: languageOf(state), limit: limit + skip.length + spare };
      return { by, query: outward ?? query, limit, skip, result: await debate.search(key, asked) };
    }),
  );
  const seen = new Set<string>();
  const dealt: string[] = [];
  return results.map(({ by, query, limit, skip, result }) => {
    for (const failure of result.failures) warn(debate, note("search-failed", failure));
    if (result.wordsOnly) warn(debate, note("words-only"));
    const skipped = [...skip, ...dealt].map((id) => excerptFrom(state, id));
    const isNew = ({ text, origin }: Excerpt) =>
      !skipped.some((known) => known.text === text && known.origin.location === origin.location);
    const passages = admit(debate, result.excerpts.filter(isNew).slice(0, limit));
    if (apart) dealt.push(...passages);
    if (!seen.has(`${by} ${query}`))
      debate.emit({ type: "found", search: { round: state.round, by, query, passages } });
    seen.add(`${by} ${query}`);
    return passages;
  });
}

/** Puts the material under review before every seat: all of it, or what bears most on the question and a warning. */
export function admitMaterial(debate: Debate): void {
  const { material, models, question } = debate.state.setup;
  if (material.length === 0) return;
  const excerpts = materialExcerpts(material, debate.state.startedAt);
  const context = Math.min(...models.map((model) => debate.traits(model).contextTokens));
  let room = Math.min(context * 0.45, MOST_MATERIAL_TOKENS);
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
  if (excerpts.some((excerpt) => excerpt.lines !== null)) warn(debate, note("no-code-run"));
}

/** Builds a task over the common passages and `extra`, leaving out the last ones until it fits the model. */
export function fitted<T>(
  debate: Debate,
  model: string,
  extra: string[],
  build: (shown: string[]) => Task<T>,
): Task<T> {
  const shown = [...new Set([...commonPassages(debate.state), ...extra])];
  for (;;) {
    const task = build(shown);
    if (shown.length === 0 || estimatePromptTokens(task) + task.maxOutputTokens <= debate.traits(model).contextTokens)
      return task;
    warn(debate, note("prompt-trimmed", model));
    shown.pop();
  }
}
