import { z } from "zod";

export const Reliability = z.enum(["high", "medium", "low"]);
export type Reliability = z.infer<typeof Reliability>;

/** One page or document, as it was when it was read. */
export const Origin = z.object({
  /** A canonical URL, or a path as the user would type it. */
  location: z.string(),
  title: z.string(),
  /** The date that the source gives itself (YYYY-MM-DD); never a file's modification time. */
  date: z.string().nullable(),
  retrievedAt: z.string(),
  reliability: Reliability,
  /** `trusted` came from `--sources`; `material` is under review and proves nothing about the world. */
  kind: z.enum(["web", "trusted", "material"]),
  /** The smallest hashes of the text's shingles, ascending. Copies share most of them. */
  sketch: z.array(z.number()),
});
export type Origin = z.infer<typeof Origin>;

/** One to three sentences of a source (of code, a range of lines), word for word. */
export const Excerpt = z.object({
  origin: Origin,
  text: z.string(),
  /** Where code or a diff has it, as `path:12-20`. */
  lines: z.string().nullable(),
  /** It comes from a search snippet, not from a page that was read. */
  snippet: z.boolean(),
  /** Its order in its source. */
  position: z.number().optional(),
  /** The position of the first passage of its section: the list, function or headed text that it is read with. */
  section: z.number().optional(),
});
export type Excerpt = z.infer<typeof Excerpt>;

/** A section that matches a query. */
export const Matched = z.object({
  location: z.string(),
  section: z.number(),
  heading: z.string(),
  characters: z.number(),
  /** All of it was returned, or had been read before. */
  read: z.boolean(),
});
export type Matched = z.infer<typeof Matched>;

export const Retrieval = z.object({
  /** Best first. */
  excerpts: z.array(Excerpt),
  /** One line for each search service that failed: its name, the cause and the cure. */
  failures: z.array(z.string()),
  /** What it cost on a model's key. */
  costUsd: z.number().optional(),
  /** The most that requests which got no reply may have cost. */
  unsureUsd: z.number().optional(),
  /** Best first, where sections were asked for. */
  matched: z.array(Matched).optional(),
  /** All that could be searched has been read. */
  isWhole: z.boolean().optional(),
  /** The model that ranks by meaning was wanted, and could not be had. */
  wordsOnly: z.boolean().optional(),
});
export type Retrieval = z.infer<typeof Retrieval>;
