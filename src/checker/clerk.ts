import type { Asked } from "../prompts/task.ts";
import type { Entailment } from "../record/entailment.ts";
import type { Excerpt } from "../record/evidence.ts";
import type { Bearing, Mark } from "../record/parts.ts";

export interface SupportItem {
  claim: string;
  passages: Excerpt[];
  /** The words that it follows in an answer, which say what "it" or "this" is. */
  follows?: string | undefined;
  /** It is put as an inference from them. */
  isInference?: boolean;
  /** Its figures that the passages do not have as written. */
  figures?: string[];
}

export interface Support {
  mark: Exclude<Mark, "unchecked">;
  /** Positions in the item's passages: of those that support it or, if the clerk can say, that contradict it. */
  basis: number[];
  /** Why it is not supported. */
  flaw?: string;
  figuresConfirmed?: boolean;
  /** From an encoder: the readings that the mark follows from. */
  scores?: Entailment[];
}

/** A claim's words or, when it quotes a whole passage, that passage: its source and headings say who "he" is. */
export type Wording = string | Excerpt;

/** What a clerk is asked at one time. It never says who spoke. */
export interface Checklist {
  question: string;
  support: SupportItem[];
  /** What the asker says of their own case. It stays when the controls replace the question. */
  givens?: string[] | undefined;
  /** Each is weighed against each of `stances`. */
  claims: Wording[];
  stances: string[];
  /** Every stance on the table. `stances` has only those that are asked about, and may hold a draft answer too. */
  answers: string[];
  /** Labels that may give the same answer. */
  pairs: [string, string][];
  pool?: Pool | undefined;
}

/** Claims to compare with one another. It has its own question, since the controls may replace the other. */
export interface Pool {
  question: string;
  claims: string[];
  /** How many, from the first on, have been compared with one another already. */
  known: number;
}

/** Positions in the pool: groups that say the same, and pairs that cannot both be true. */
export interface Pooling {
  same: number[][];
  conflicts: number[][];
}

export const EMPTY_CHECKLIST: Checklist = {
  question: "",
  support: [],
  claims: [],
  stances: [],
  answers: [],
  pairs: [],
};

/** In the order of the checklist. */
export interface Readings {
  support: Support[];
  bearings: Bearing[][];
  /** From an encoder: the readings that the bearings follow from. */
  scores?: Entailment[][];
  same: boolean[];
  /** Labels that differ, and can both be right. */
  compatible?: boolean[] | undefined;
  /** From a clerk that can compare claims. */
  pooling?: Pooling | undefined;
}

export interface Clerk {
  /** Its calls are journalled steps under `key`. Rejects with a `ClerkFailure` when one fails. */
  read(key: string, checklist: Checklist): Promise<Readings>;
}

/** The clerk could not be reached, or gave nothing usable. */
export class ClerkFailure extends Error {
  readonly asked: Asked<unknown>;

  constructor(asked: Asked<unknown>) {
    super(asked.error ?? "");
    this.asked = asked;
  }
}
