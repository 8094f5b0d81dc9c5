import { z } from "zod";

/** An encoder's reading of a statement against a premise: three probabilities, which add up to 1. */
export const Entailment = z.object({ entailed: z.number(), neutral: z.number(), contradicted: z.number() });
export type Entailment = z.infer<typeof Entailment>;

/** Passages of one source, read together against a stance. */
export const Weighing = z.object({
  stance: z.string(),
  /** What was read. For "no" or "false" it is what the stance denies, and the scores are turned round. */
  statement: z.string(),
  passages: z.array(z.string()),
  /** Those of them that the reading needs. */
  basis: z.array(z.string()),
  scores: Entailment,
});
export type Weighing = z.infer<typeof Weighing>;

export const DEFAULT_ENCODER = "encoder:auto";

/** An encoder is named like a model, but can only be the clerk. */
export const isEncoder = (model: string | null | undefined) => /^encoder(:|$)/.test(model ?? "");
