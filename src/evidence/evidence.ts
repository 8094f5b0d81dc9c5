import type { Origin, Retrieval } from "../record/evidence.ts";

export interface Query {
  /** Ranks passages on this machine. It may hold private text, so it never leaves. */
  text: string;
  /** What a search service may be sent. Equal strings cost one search in a run. */
  outward: string;
  /** The run's public keywords, for a service that reads a few articles a run. */
  topics: string[];
  /** A BCP 47 tag. */
  lang: string;
  /** The most excerpts to return. */
  limit: number;
  /** Services that cost money are left out. */
  mustBeFree?: boolean;
  /** Documents that must not be found, and no copy of them either. */
  except?: Pick<Origin, "location" | "sketch">[];
}

/** Everything that one run can search. */
export interface Evidence {
  /** Who gets the queries, such as `Brave`. Empty when nothing leaves the machine. */
  readonly services: string[];
  /** How many of the user's own documents are searched. */
  readonly documents: number;
  /** The most that one search can cost. */
  readonly worstCostUsd?: number | undefined;
  /** Starts loading what a first search needs. */
  prepare?(): void;
  /** Rejects only when aborted: a failed service or page is part of the result. */
  search(query: Query, signal: AbortSignal): Promise<Retrieval>;
  close(): Promise<void>;
}
