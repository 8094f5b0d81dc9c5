import type { Wording } from "../../checker/clerk.ts";
import type { TaskData } from "../../prompts/task-data.ts";
import { DATA_RULE, data, describeExcerpt, describeWording, lines, oneLine } from "../../prompts/text.ts";
import { withoutHeadings } from "../../record/headings.ts";
import type { Claim, Conflict, Persona } from "../../record/parts.ts";
import { byId, excerptFrom, type SeatState, type State } from "../../record/state.ts";
import { declaredStance, liveVoters } from "../../referee/stances.ts";
import { liveConflicts } from "../../referee/standing.ts";
import { CANNOT_TELL } from "../../referee/text/labels.ts";
import { styleOf } from "../styles/style.ts";

export const PRIME_DIRECTIVE = `You are scored on factual accuracy, not on agreement. Judge independently. Factual claims with no searched passage behind them cost you, and so does agreeing without grounds. ${DATA_RULE} Be brief, and reply with one JSON object.`;

const PERSONAS: Partial<Record<Persona, string>> = {
  pragmatist: "You are the pragmatist: prefer the quick, simple answer that fits real constraints.",
  sceptic: "You are the sceptic: doubt the premises and look for counterexamples.",
  idealist: "You are the idealist: look for the best case.",
  realist: "You are the realist: weigh resources, time and risk.",
};

export function personaOf({ persona }: SeatState, personas = PERSONAS): string | null | undefined {
  return persona && personas[persona];
}

export function describePassage(state: State, id: string): string {
  return describeExcerpt(excerptFrom(state, id));
}

export const itemsOf = (claims: Claim[]) => claims.map(({ id, text, passages }) => ({ id, text, passages }));

/** What every speaker's task holds as data. */
export function taskData(state: State, shown: string[], seat?: SeatState): TaskData {
  const passages = shown.map((id) => ({ id, text: quotationOf(state, id) }));
  return {
    question: state.setup.question,
    passages,
    ...(seat && { seat: seat.id, stance: declaredStance(state, seat) }),
  };
}

/** A passage as the words of a claim that quotes it. */
export function quotationOf(state: State, id: string): string {
  return oneLine(withoutHeadings(byId(state.passages, id).text));
}

export function wordingOf(state: State, { text, cited: [id] }: Claim): Wording {
  return id && quotationOf(state, id) === text ? excerptFrom(state, id) : text;
}

export function inContext(state: State, claim: Claim): string {
  return describeWording(wordingOf(state, claim));
}

function listPassages(state: State, ids: string[]): string[] {
  return ids.map((id) => `[${id}] ${describePassage(state, id)}`);
}

function materialIds(state: State): string[] {
  const sources = new Set(state.sources.filter(({ kind }) => kind === "material").map(({ id }) => id));
  return state.passages.filter(({ source }) => sources.has(source)).map(({ id }) => id);
}

/** The passages that every speaker gets. */
export function commonPassages(state: State): string[] {
  return [...materialIds(state), ...state.facts.map((fact) => fact.passage)];
}

/** The start of every speaker's prompt. It is the same for all of them all through a run, so servers can cache it. */
export function opening(state: State, shown: string[]): string {
  const { today, question, follows, lang } = state.setup;
  const language = lang ? new Intl.DisplayNames("en", { type: "language" }).of(lang) : "the language of the question";
  const visible = new Set(shown);
  const material = materialIds(state).filter((id) => visible.has(id));
  const facts = state.facts.map((fact) => fact.passage).filter((id) => visible.has(id));
  return lines(
    `Today is ${today}. Write in ${language}.`,
    follows && data("earlier debate", [`Question: ${follows.question}`, `Verdict: ${follows.answer}`]),
    material.length > 0 && "The material under review shows only what it says, and proves nothing about the world.",
    state.setup.intake?.masked[0] && "[masked …] hides a value that the original has in plain text.",
    data("material under review", listPassages(state, material)),
    data("fact base", listPassages(state, facts)),
    `Question: ${question}`,
  );
}

/** Those of `ids` that the opening has not already printed. */
export function morePassages(state: State, ids: string[], shown: string[]): string | false {
  const common = commonPassages(state);
  return data(
    "more passages",
    listPassages(
      state,
      [...new Set(ids)].filter((id) => shown.includes(id) && !common.includes(id)),
    ),
  );
}

export function describeClaim(claim: Claim, withMark = false): string {
  const notes = [...claim.passages, withMark && claim.mark !== "unchecked" && `found ${claim.mark}`].filter(Boolean);
  return `[${claim.id}] ${claim.text}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

export function describeConflict(conflict: Conflict, claim: (id: string) => string): string {
  const aim =
    conflict.target ?? `the ${conflict.aim === "premise" ? "premise of the " : ""}stance "${conflict.stance}"`;
  const { reply } = conflict;
  return lines(
    `${conflict.id}: ${conflict.attacker} attacks ${aim}: ${claim(conflict.claim)}`,
    reply && `  ${conflict.defender} replies "${reply.answer}"${reply.claim ? `: ${claim(reply.claim)}` : ""}`,
  );
}

/**
 * The debate as it stands: each seat's stance and case, and the latest exchange, with the passages behind that
 * exchange and behind the case `onTrial`. It does not grow with the rounds, and it leaves out the marks that the
 * clerk may still be working on, so a turn never waits for the clerk.
 */
export function board(state: State, onTrial?: SeatState) {
  const cases = liveVoters(state).map((seat) => ({
    seat,
    claims: state.claims.filter(
      (claim) => claim.speaker === seat.id && (claim.round === 0 || claim.added) && !claim.withdrawn,
    ),
  }));
  const conflicts = liveConflicts(state);
  const latest = conflicts.filter((conflict) => conflict.round === conflicts.at(-1)?.round);
  const exchanged = state.claims.filter(({ id }) =>
    latest.some(({ claim, reply }) => claim === id || reply?.claim === id),
  );
  const claims = [...cases.flatMap(({ claims }) => claims), ...exchanged.filter((claim) => !claim.withdrawn)];
  const quoting = styleOf(state).quotes;
  const passages = claims
    .filter((claim) => quoting || claim.round > 0 || claim.speaker === onTrial?.id)
    .flatMap((claim) => claim.passages);
  // A quotation's words are printed once, as its passage.
  const mention = (claim: Claim, withMark: boolean) =>
    quoting && claim.cited.length > 0 ? `[${claim.id}] quotes ${claim.cited}` : describeClaim(claim, withMark);
  const text = lines(
    data(
      "the debaters",
      cases.flatMap(({ seat, claims }) => [
        `${seat.id} answers "${declaredStance(state, seat) ?? CANNOT_TELL}".`,
        ...claims.map((claim) => `  ${mention(claim, true)}`),
      ]),
    ),
    data(
      "the latest exchange",
      latest.map((conflict) => describeConflict(conflict, (id) => mention(byId(state.claims, id), false))),
    ),
  );
  const describe = (shown: string[]) => lines(text, morePassages(state, passages, shown));
  return { claims, passages, cases: text, describe };
}

const LONGEST_REMINDER = 400;

/** A server that enforces a schema does not show it to the model, so a sample keeps a guided one on track. */
export function form(fields: Record<string, unknown>): string {
  return `Reply in this form: ${JSON.stringify(fields).replaceAll('":', '": ')}`;
}

/** How a prompt ends: a weak model answers whatever it read last. */
export function reminder({ setup: { question } }: State): string | false {
  return question.length <= LONGEST_REMINDER && `The question is: ${question}`;
}
