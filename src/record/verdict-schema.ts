import { z } from "zod";
import { QUESTION_PROTOCOLS } from "../protocols/registry.ts";
import { Masked, Skipped } from "./intake.ts";
import * as part from "./parts.ts";

/** What `--json` prints, and what the library, the HTTP API and the MCP server return. */
export const Verdict = z.object({
  formatVersion: z.number(),
  id: z.string(),
  question: z.string(),
  protocol: z.enum(QUESTION_PROTOCOLS),
  lang: z.string(),
  createdAt: z.string(),
  /** The day on which it was asked, where it was asked. */
  date: z.string(),
  /** The id of the run that this one follows up. */
  follows: z.string().nullable(),
  earlierQuestion: z.string().nullable(),
  /** An open verdict has no stance, and its agreement is the share of findings with no open conflict. */
  shape: part.Shape,
  outcome: part.Outcome,
  /** When the outcome is `unverified`, only the debaters' leaning. */
  stance: z.string().nullable(),
  answer: z.string(),
  /** The answer, sentence by sentence. Only a `verified` one has passages. */
  sentences: z.array(
    z.object({
      text: z.string(),
      claim: z.string(),
      status: z.enum(["verified", "reasoning", "unverified"]),
      passages: z.array(z.string()),
      form: part.Form.optional(),
      /** A standing finding that code added below the judge's text. */
      listed: z.boolean().optional(),
    }),
  ),
  /** Sentences of the judge's that failed their check, and are not in the answer. */
  dropped: z.array(z.object({ text: z.string(), claim: z.string(), mark: part.Mark })),
  /** The ids of checked claims that qualify the answer without opposing it. */
  caveats: z.array(z.string()),
  /** Every finding, with those that say the same as one. Faults come first, the worst at the top. */
  allFindings: z.array(part.PooledFinding),
  /** How many sections matched the question, whether the sources were read whole, and which of them nobody read whole. */
  reading: z.object({
    matched: z.number(),
    isWhole: z.boolean(),
    unread: z.array(z.object({ location: z.string(), heading: z.string() })),
  }),
  /** The files, links and pages that no model was shown. A warning names them too. */
  skipped: z.array(Skipped),
  /** Where secrets were masked. */
  masked: z.array(Masked),
  recipients: part.Setup.shape.recipients,
  wrongIf: z.string(),
  stopReason: part.StopReason,
  warnings: z.array(z.string()),
  confidence: z.object({
    level: part.Level,
    agreement: z.number(),
    blindAgreement: z.number(),
    reasons: z.array(z.string()),
  }),
  /** If not, the confidence is only how far the models agree. */
  sourcesChecked: z.boolean(),
  /** The reasons for the confidence, with the way that each counts. */
  why: z.array(z.object({ code: z.string(), counts: z.enum(["for", "against"]), text: z.string() })),
  scores: part.Scores.nullable(),
  dissent: part.Decision.shape.dissent,
  /** A null stance is an abstention. */
  seats: z.array(
    part.Seat.extend({
      role: part.Role.nullable(),
      lost: z.boolean(),
      firstStance: z.string().nullable(),
      lastStance: z.string().nullable(),
    }),
  ),
  parse: part.Parse.nullable(),
  facts: z.array(part.Fact),
  drafts: z.array(part.Draft),
  critiques: z.array(part.Critique),
  maxRounds: z.number(),
  rounds: z.array(part.RoundClose),
  searches: z.array(part.Search),
  moves: z.array(part.Move),
  conflicts: z.array(part.Conflict),
  /** Claims' ids. */
  agreed: z.array(z.string()),
  /** The ids of the standing claims about material under review, whoever raised them. */
  findings: z.array(z.string()),
  retrials: z.array(part.Retrial),
  clerk: z.string().nullable(),
  jury: part.Jury.nullable(),
  objection: part.Objection.nullable(),
  /** The judge's draft, when a sustained objection had it revised. */
  draftAnswer: z.string().nullable(),
  claims: z.array(part.Claim),
  passages: z.array(part.Passage),
  sources: z.array(part.Source.omit({ sketch: true })),
  usage: part.Usage,
  elapsedMs: z.number(),
});
export type Verdict = z.infer<typeof Verdict>;
