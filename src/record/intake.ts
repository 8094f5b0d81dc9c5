import { z } from "zod";
import { NoteSchema } from "./note-schema.ts";

/** A part of a document that a person can read and we could not. */
export const Unread = z.object({
  /** A page or slide that is a picture, a file attached to an e-mail, or an object embedded in a document. */
  kind: z.enum(["page", "slide", "attachment", "object"]),
  /** Its number, from 1, or its name. */
  name: z.string(),
});
export type Unread = z.infer<typeof Unread>;

/** Something that the user gave and no model was shown: a file, or a part of one. */
export const Skipped = z.object({
  name: z.string(),
  why: z.enum(["unreadable", "unknown", "binary", "link", "ignored", ...Unread.shape.kind.options]),
  /** The part's number or name, or why the file could not be read. */
  detail: z.string().optional(),
  /** It belongs to the material or the checked document, and not to a source. */
  underReview: z.boolean().optional(),
});
export type Skipped = z.infer<typeof Skipped>;

export function partsOf(name: string, unread: Unread[] = []): Skipped[] {
  return unread.map((part) => ({ name, why: part.kind, detail: part.name }));
}

/** Where a secret was masked. */
export const Masked = z.object({
  /** Its document, or in a diff its file. */
  name: z.string(),
  line: z.number(),
  /** As its placeholder names it, such as `password`. */
  kind: z.string(),
  /** It is on a line that a diff adds. */
  added: z.boolean().optional(),
});
export type Masked = z.infer<typeof Masked>;

/** What was held back from the models as the user's documents were read. */
export interface Withheld {
  skipped: Skipped[];
  masked: Masked[];
}

/** What a run knows of its documents before it starts. */
export const Intake = z.object({
  /** The first thousand of each. The notes count them all. */
  skipped: z.array(Skipped),
  masked: z.array(Masked),
  notes: z.array(NoteSchema),
  /** Some of what was skipped is material under review. */
  isMaterialCut: z.boolean(),
});
export type Intake = z.infer<typeof Intake>;
