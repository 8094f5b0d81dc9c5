interface Item {
  id: string;
  text: string;
  passages?: string[];
  /** The figures that a clerk is asked to confirm. */
  figures?: string[];
}

/** What a prompt says, as data. Only scripted models get it, so that rewording a prompt cannot change a test. */
export interface TaskData {
  question?: string;
  /** The speaker's letter. */
  seat?: string;
  /** The stance that the speaker holds, or that it must write for. */
  stance?: string | null;
  /** The stance under attack. */
  rivalStance?: string | null;
  /** The stances to choose from, or to weigh claims against. */
  stances?: string[];
  passages?: { id: string; text: string }[];
  /** The ids of the passages that this round's searches found, or of the claims that are new to the clerk. */
  fresh?: string[];
  /** What the reply must go through one by one: attacks, conflicts, claims, sentences or proposals. */
  items?: Item[];
  /** The checked claims that an answer may be built from. */
  claims?: Item[];
  shape?: "closed" | "open" | undefined;
  /** A drafter may ask to read more, and what it has asked so far. */
  mayAsk?: boolean;
  asked?: string[];
  /** Labels that may mean the same. */
  pairs?: [string, string][];
}
