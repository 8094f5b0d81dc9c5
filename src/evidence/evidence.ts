import type { Origin, Retrieval } from "../record/evidence.ts";
import type { Withheld } from "../record/intake.ts";

export interface Query {
  /**
   * `search` ranks by relevance, and is the only kind that may reach a search service. `find` looks for `text` exactly.
   * `open` reads on from `at`. `related` takes a diff or code, and gives the code around it from the user's sources.
   */
  kind?: "search" | "find" | "open" | "related";
  /** Ranks passages on this machine. It may hold private text, so it never leaves. */
  text: string;
  /** What a search service may be sent. Equal strings cost one search in a run; an empty one reaches no service. */
  outward: string;
  /** The run's public keywords, for a service that reads a few articles a run. */
  topics: string[];
  /** A BCP 47 tag. */
  lang: string;
  /** The most excerpts to return. */
  limit: number;
  /** Services that cost money are left out. */
  mustBeFree?: boolean;
  /** Asks for whole sections in place of `limit` excerpts, up to this many characters. */
  read?: number;
  /** Takes the place of `read` if the user's sources are all that there is, and fit it. */
  readAll?: number;
  /** What `open` starts from: a passage, else a section, else the top of the source. */
  at?: { location: string; section?: number; position?: number };
  /** The locations of the pages that this run's searches have found, which are read again with no new request. */
  pages?: string[];
  /** Passages that were read before. They are not returned, and cost nothing. */
  skip?: { location: string; position: number }[];
  /** The model that ranks by meaning may be downloaded. If it is there already, it is used in any case. */
  mayDownload?: boolean;
  /** Documents that must not be found, and no copy of them on the web either. */
  except?: Pick<Origin, "location" | "sketch">[];
}

/** A model that reads passages beside a query. */
export interface Reranker {
  /** Using it downloads nothing. */
  isStored(): boolean;
  /** A logit for each passage. Rejects if the model cannot be had. */
  score(query: string, passages: string[], signal: AbortSignal): Promise<number[]>;
}

/** Everything that one run can search. */
export interface Evidence {
  /** Who gets the queries, such as `Brave`. Empty when nothing leaves the machine. */
  readonly services: string[];
  /** How many of the user's own documents are searched. */
  readonly documents: number;
  /** Each one's location, and a digest of its text. */
  readonly digests?: [location: string, digest: string][];
  readonly withheld?: Withheld;
  /** The most that one search can cost. */
  readonly worstCostUsd?: number | undefined;
  /** Their languages as BCP 47 tags, commonest first. A query finds them only in these. */
  readonly languages?: string[];
  /** Starts loading what a first search for this question needs. */
  prepare?(question: string): void;
  /** Rejects only when aborted: a failed service or page is part of the result. */
  search(query: Query, signal: AbortSignal): Promise<Retrieval>;
  close(): Promise<void>;
}
