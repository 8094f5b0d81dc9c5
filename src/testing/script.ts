import type { TaskData } from "../prompts/task-data.ts";

/** One request to a scripted model. */
export interface Turn {
  /** The task's name, such as parse, draft, attack, defence, support, bearing, judge or objection. */
  role: string;
  prompt: string;
  /** What the prompt says, as data. */
  data: TaskData;
  /** The speaker's letter, once the drafts are revealed. */
  seat: string | undefined;
  passages: { id: string; text: string }[];
  /** What the script would reply if it were left alone. */
  usual: Record<string, unknown>;
}

export interface Script {
  /** What it answers. Default: "yes". */
  stance?: string;
  /** The stance that a passage or a claim tells for, or null for none. Default: everything tells for `stance`. */
  sideOf?(text: string): string | null;
  /** It plays a small model. */
  small?: boolean;
  /** Replies by role: an object, raw text, or undefined for the usual. To throw is to fail the call. */
  replies?: Record<string, (turn: Turn) => unknown>;
}
