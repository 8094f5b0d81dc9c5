import type { CheckState } from "./check-setup.ts";
import type { Weighing } from "./entailment.ts";
import type { Entry, EventOf } from "./events.ts";
import type { Excerpt, Matched } from "./evidence.ts";
import type { Note } from "./notes.ts";
import type * as part from "./parts.ts";

/** The version of events, verdicts and exports. */
export const FORMAT_VERSION = 2;

/** The bearing of a claim on the judge's draft is recorded as if the draft were a stance of this name. */
export const DRAFT = "(the draft answer)";

export interface SeatState extends part.Seat {
  role: part.Role | null;
  lost: boolean;
  /** The ballot that stands, as the seat worded it. */
  stance: string | null;
  position: string;
  queries: string[];
}

/** A run as its events have left it. */
export interface State {
  setup: part.Setup;
  rulesVersion: number;
  status: "running" | "finished" | "failed" | "interrupted";
  failure: string | null;
  startedAt: string;
  /** The cost limit that it started with. How much is read follows this, so a resume asks what it asked before. */
  firstMaxCostUsd: number;
  lastAt: string;
  /** Time spent running, without the pauses before a resume. */
  elapsedMs: number;
  usage: part.Usage;
  /** For display. The referee reads none of them. */
  warnings: Note[];
  spentLimit: "cost-limit" | "time-limit" | null;
  /** The models that are keeping the run waiting, and since when, in milliseconds of the epoch. */
  silent: { model: string; since: number }[];
  isMaterialCut: boolean;
  seats: SeatState[];
  parse: part.Parse | null;
  sources: part.Source[];
  passages: part.Passage[];
  searches: part.Search[];
  facts: part.Fact[];
  /** The passages that every seat reads before it drafts. */
  reading: string[];
  sections: Matched[];
  isAllRead: boolean;
  claims: part.Claim[];
  drafts: part.Draft[];
  blind: part.Tally | null;
  round: number;
  switched: boolean;
  conflicts: part.Conflict[];
  votes: part.Vote[];
  /** How many of `votes` the referee has weighed. */
  settledVotes: number;
  moves: part.Move[];
  labels: EventOf<"checked">["labels"];
  pooled: string[];
  relations: NonNullable<EventOf<"checked">["relations"]>;
  /** The model that passed the clerk's test and still serves. */
  clerk: string | null;
  /** Null unless an encoder reads the passages in place of the quotations. */
  weighings: Weighing[] | null;
  /** Models that failed the test, or were lost as clerk. */
  formerClerks: string[];
  critiques: part.Critique[];
  rounds: part.RoundClose[];
  retrials: part.Retrial[];
  jury: part.Jury | null;
  /** The judge's drafts; the last is the answer. */
  answers: part.Answer[];
  objection: part.Objection | null;
  decision: part.Decision | null;
  /** Empty in a debate. */
  check: CheckState;
}

/** Everything that the protocol derives from the steps. */
export function blankDerivation({ intake }: part.Setup, stale: Note[] = []) {
  return {
    status: "running",
    failure: null,
    warnings: [...stale, ...(intake?.notes ?? [])],
    spentLimit: null,
    silent: [],
    isMaterialCut: intake?.isMaterialCut ?? false,
    seats: [],
    parse: null,
    sources: [],
    passages: [],
    searches: [],
    facts: [],
    reading: [],
    sections: [],
    isAllRead: false,
    claims: [],
    drafts: [],
    blind: null,
    round: 0,
    switched: false,
    conflicts: [],
    votes: [],
    settledVotes: 0,
    moves: [],
    labels: [],
    pooled: [],
    relations: [],
    clerk: null,
    weighings: null,
    formerClerks: [],
    critiques: [],
    rounds: [],
    retrials: [],
    jury: null,
    answers: [],
    objection: null,
    decision: null,
    check: { pieces: [], findings: {} },
  } satisfies Partial<State>;
}

export function noUsage(): part.Usage {
  const counts = { calls: 0, inputTokens: 0, outputTokens: 0, unpricedCalls: 0, subscriptionCalls: 0, searches: 0 };
  return { ...counts, costUsd: 0, knownCostUsd: 0 };
}

export function initialState({ event, at }: Pick<Entry, "event" | "at">): State {
  if (event.type !== "started") throw new Error("The journal does not begin with the start of a run.");
  return {
    ...blankDerivation(event.setup),
    // Format 1 stored a check under the protocol of its debates.
    setup: event.setup.check ? { ...event.setup, protocol: "check" } : event.setup,
    rulesVersion: event.rulesVersion,
    startedAt: at,
    firstMaxCostUsd: event.setup.maxCostUsd,
    lastAt: at,
    elapsedMs: 0,
    usage: noUsage(),
  };
}

/** Several times as fast as `structuredClone`. */
function copyJson<Value>(value: Value): Value {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(copyJson) as Value;
  const copy = { ...value };
  for (const key in copy) copy[key] = copyJson(copy[key]);
  return copy;
}

/** A copy that later events can change without touching the original. What never changes is shared. */
export function copyState({ setup, sources, passages, ...rest }: State): State {
  return { ...copyJson(rest), setup, sources: [...sources], passages: [...passages] };
}

export function byId<Item extends { id: string }>(items: Item[], id: string): Item {
  // Most ids count up from 1, and a run may hold thousands of passages.
  const likely = items[Number(id.slice(1)) - 1];
  const found = likely?.id === id ? likely : items.find((item) => item.id === id);
  if (!found) throw new Error(`The record has no ${id}.`);
  return found;
}

export function sourceOf(record: Pick<State, "sources" | "passages">, passageId: string): part.Source {
  return byId(record.sources, byId(record.passages, passageId).source);
}

/** A passage as a search gave it, without the ids of this record. */
export function excerptFrom(record: Pick<State, "sources" | "passages">, passageId: string): Excerpt {
  const { id: _, ...origin } = sourceOf(record, passageId);
  const { text, lines, snippet } = byId(record.passages, passageId);
  return { origin, text, lines, snippet };
}

export function hasTrustedDocuments({ sources, attachments }: part.Setup): boolean {
  return sources.length + attachments.length > 0;
}

/** The names of the columns, for a row of a table in the latest answer. */
export function columnsOf(state: State, claim: string): string | null {
  const { sentences = [], forms = [] } = state.answers.at(-1) ?? {};
  const at = sentences.indexOf(claim);
  const columns = forms[at] === "row" && sentences[forms.lastIndexOf("columns", at)];
  return columns ? byId(state.claims, columns).text : null;
}

export function isStanding(claim: part.Claim): boolean {
  return claim.mark === "supported" && !claim.withdrawn && !claim.ruledAgainst;
}

export function languageOf({ setup, parse }: Pick<State, "setup" | "parse">): string {
  if (setup.lang) return setup.lang;
  return /\p{Script=Hangul}/u.test(setup.question) && !parse ? "ko" : (parse?.lang ?? "en");
}
