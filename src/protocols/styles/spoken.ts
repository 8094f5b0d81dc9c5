// What each style's tasks have in common: what they are given, and what their replies mean.
import type { Task } from "../../prompts/task.ts";
import type { Claim, Conflict, Form, Reply, Severity, Shape, Winner } from "../../record/parts.ts";
import type { SeatState, State } from "../../record/state.ts";
import type { SpokenBallot } from "../common/ballot.ts";
import type { SpokenClaim } from "../common/claims.ts";

export const IT_DEPENDS = "it depends";
export const MOST_REQUESTS = 4;
export const TEMPERATURES = { prosecutor: 0.8, defender: 0.7, witness: 0.6, none: 0.7 };

/** Replies to several things: by id where a grammar can force each, else as a list. */
type Each<Item> = Record<string, Item> | (Item & { id: string })[];

export function replyTo<Item>(each: Each<Item> | undefined, id: string): Item | undefined {
  return Array.isArray(each) ? each.find((item) => item.id === id) : each?.[id];
}

export interface SpokenFault {
  passages: string[];
  /** The words of the faulty line. Its number is for code to find. */
  line: string;
  text: string;
  severity: Severity;
  fix: string;
}

export interface Found {
  claims?: SpokenClaim[] | undefined;
  faults?: SpokenFault[] | undefined;
}

export interface Request {
  action: "search" | "find" | "open";
  target: string;
}

/** What one seat has when it drafts, beyond what all have. */
export interface Notes {
  passages: string[];
  /** Its requests so far, each with what came of it. */
  asked: string[];
  mayAsk: boolean;
  replyTokens: number;
}

export interface SpokenDraft extends SpokenBallot, Found {
  requests?: Request[] | undefined;
  shape?: Shape | undefined;
  position: string;
  reply?: string | undefined;
  counter?: string | undefined;
  confidence?: number;
}

export interface Sentence extends SpokenClaim {
  form?: Form | undefined;
  covers?: string[] | undefined;
}

/** A juror that only chooses a stance gives `answer` in place of `rulings` and `sentences`. */
export interface Judgement {
  rulings?: Each<{ winner: Winner; reason: string }> | undefined;
  stance?: string | undefined;
  answer?: string | undefined;
  sentences?: Sentence[] | undefined;
  /** The sentences of a judge that writes freely, with their grounds among them. */
  markdown?: string | undefined;
  wrongIf?: string | undefined;
}

type Juror = (state: State, stances: string[], shown: string[]) => Task<Judgement>;
type Attack = SpokenBallot & Found & { points: (SpokenClaim & { target: string })[] };
type Defence = SpokenBallot & { replies: Each<SpokenClaim & Pick<Reply, "answer">>; position?: string };

export interface Tasks {
  /** The passages that a turn needs: those behind the debate so far, and behind the case that is on trial. */
  debatePassages(state: State, onTrial?: SeatState): string[];
  juryPassages(state: State): string[];
  draft(state: State, seat: SeatState, notes: Notes, shown: string[]): Task<SpokenDraft>;
  attack(state: State, seat: SeatState, rival: SeatState, found: string[], shown: string[]): Task<Attack>;
  defence(state: State, seat: SeatState, points: Conflict[], found: string[], shown: string[]): Task<Defence>;
  lastVote(state: State, seat: SeatState, shown: string[]): Task<SpokenBallot>;
  judge: Juror;
  expert: Juror;
  /** Writes the answer again: to fit the rulings that hold, or to meet a sustained objection. */
  redraft: Juror;
  /** On a self-contained question no passage can test an objection, so the judge does. */
  review(state: State, objection: string, shown: string[]): Task<{ reason: string; accepted: boolean }>;
  advocate(state: State, found: string[], passages: string[], shown: string[]): Task<SpokenClaim>;
  /** Null where the judge is not asked to mend the sentences that failed their check. */
  repair:
    | ((state: State, failed: Claim[], shown: string[]) => Task<{ repairs: (SpokenClaim & { id: string })[] }>)
    | null;
}
