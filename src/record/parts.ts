import { z } from "zod";
import { PROTOCOL_NAMES } from "../protocols/registry.ts";
import { CheckSetup } from "./check-setup.ts";
import { Entailment } from "./entailment.ts";
import { Excerpt, Origin } from "./evidence.ts";
import { Intake, Masked, Unread } from "./intake.ts";
import { NoteSchema } from "./note-schema.ts";

export { NoteSchema };

export const Stakes = z.enum(["low", "medium", "high"]);
export type Stakes = z.infer<typeof Stakes>;

export const Document = z.object({
  name: z.string(),
  text: z.string(),
  /** What a person could read in the file, and `text` lacks. */
  unread: z.array(Unread).optional(),
  masked: z.array(Masked).optional(),
});
export type Document = z.infer<typeof Document>;

/** What a run was asked to do. */
export const Setup = z.object({
  id: z.string(),
  question: z.string(),
  protocol: z.enum(PROTOCOL_NAMES),
  /** The first is the host. */
  models: z.array(z.string()),
  judge: z.string().nullable(),
  clerk: z.string().nullable(),
  maxRounds: z.number(),
  /** The run is held in the compact style. */
  frugal: z.boolean(),
  stakes: Stakes.nullable(),
  lang: z.string().nullable(),
  seed: z.number(),
  today: z.string(),
  search: z.array(z.string()),
  /** Web queries come from the question alone, because the user's material must not leave through them. */
  guardQueries: z.boolean(),
  sources: z.array(z.string()),
  /** The names of trusted documents that were given in memory. */
  attachments: z.array(z.string()),
  /** The commonest language of the user's documents. */
  documentsLang: z.string().optional(),
  material: z.array(Document),
  /** The run that this one follows up, with the passages that its answer rested on. */
  follows: z
    .object({ id: z.string(), question: z.string(), answer: z.string(), excerpts: z.array(Excerpt) })
    .nullable(),
  maxCostUsd: z.number(),
  maxTimeMs: z.number().nullable(),
  /** Who gets the text, and who the queries. */
  recipients: z.object({ text: z.array(z.string()), queries: z.array(z.string()) }),
  /** Masking was turned off. */
  unmasked: z.boolean().optional(),
  intake: Intake.optional(),
  /** Only in a check of a document. The rest is then the setup of its debates. */
  check: CheckSetup.optional(),
});
export type Setup = z.infer<typeof Setup>;

/** What a resume may change. */
export const Amendment = Setup.pick({
  models: true,
  judge: true,
  clerk: true,
  frugal: true,
  maxCostUsd: true,
  maxTimeMs: true,
  recipients: true,
});
export type Amendment = z.infer<typeof Amendment>;
/** A closed question has one short answer. An open one has findings: a list, a review, an explanation, a plan. */
export const Shape = z.enum(["closed", "open"]);
export type Shape = z.infer<typeof Shape>;

export const Parse = z.object({
  type: z.enum(["factual", "opinion", "decision", "technical", "creative"]),
  stakes: Stakes,
  keywords: z.array(z.string()),
  axis: z.string(),
  lang: z.string(),
  options: z.array(z.string()),
  /** The date that is asked about, when the answer changes with time. */
  asOf: z.string().nullable(),
  selfContained: z.boolean(),
  /** The question is about the material under review, so what the material says can decide it. */
  aboutMaterial: z.boolean(),
  /** The parser's guess, which the drafts can correct. Without one, the question is closed. */
  shape: Shape.optional(),
  /** It asks for everything of a kind. */
  exhaustive: z.boolean().optional(),
  /** The question in the language of the user's documents, where that is another. */
  translation: z.string().optional(),
});
export type Parse = z.infer<typeof Parse>;

export const Persona = z.enum(["pragmatist", "sceptic", "idealist", "realist", "cautious", "creative", "literal"]);
export type Persona = z.infer<typeof Persona>;

export const Role = z.enum(["prosecutor", "defender", "witness"]);
export type Role = z.infer<typeof Role>;

/** `votes` is false for the adverse witness of a two-model debate. */
export const Seat = z.object({ id: z.string(), model: z.string(), persona: Persona.nullable(), votes: z.boolean() });
export type Seat = z.infer<typeof Seat>;

export const Source = Origin.extend({ id: z.string() });
export type Source = z.infer<typeof Source>;

export const Passage = z.object({
  id: z.string(),
  source: z.string(),
  text: z.string(),
  lines: z.string().nullable(),
  snippet: z.boolean(),
  position: z.number().optional(),
  section: z.number().optional(),
});
export type Passage = z.infer<typeof Passage>;

export const Search = z.object({
  /** 0 for the fact base. */
  round: z.number(),
  /** A seat's id, `advocate`, or null for the referee's own. */
  by: z.string().nullable(),
  query: z.string(),
  passages: z.array(z.string()),
});
export type Search = z.infer<typeof Search>;

export const Fact = z.object({ id: z.string(), passage: z.string() });
export type Fact = z.infer<typeof Fact>;

export const Mark = z.enum(["supported", "partial", "unsupported", "contradicted", "unchecked"]);
export type Mark = z.infer<typeof Mark>;

export const Bearing = z.enum(["for", "against", "beside"]);
export type Bearing = z.infer<typeof Bearing>;

/** Worst first. */
export const Severity = z.enum(["critical", "major", "minor"]);
export type Severity = z.infer<typeof Severity>;

/** A claim as its speaker made it. */
export const Statement = z.object({
  id: z.string(),
  /** A seat's id, `judge` or `advocate`. */
  speaker: z.string(),
  round: z.number(),
  text: z.string(),
  kind: z.enum(["fact", "reasoning"]),
  cited: z.array(z.string()),
  /** The speaker's stance at the time. */
  side: z.string().nullable(),
  /** A finding that was added after the drafts, and no point or reply in a conflict. */
  added: z.boolean().optional(),
  /** Of a fault in material under review. Its place is `path:line` or a path, and its code the lines there. */
  fault: z
    .object({
      place: z.string().nullable(),
      severity: Severity,
      fix: z.string().nullable(),
      code: z.string().optional(),
    })
    .optional(),
  /** The claims that a sentence of the answer says it states. */
  covers: z.array(z.string()).optional(),
  /** Where the text is set in bold, each as its start and its end. */
  stress: z.array(z.array(z.number())).optional(),
});
export type Statement = z.infer<typeof Statement>;

export const Claim = Statement.extend({
  /** What was cited, plus what an evidence retrial found for it. */
  passages: z.array(z.string()),
  mark: Mark,
  /** Null until it has been checked. */
  markedBy: z.enum(["code", "clerk"]).nullable(),
  /** The clerk's reason, when it did not find it supported. */
  flaw: z.string().optional(),
  /** The clerk vouched for its figures that the passages do not have as written. */
  figuresConfirmed: z.boolean().optional(),
  /** The passages that really support it. */
  basis: z.array(z.string()),
  bearings: z.array(z.object({ stance: z.string(), bearing: Bearing, scores: Entailment.optional() })),
  withdrawn: z.boolean(),
  ruledAgainst: z.boolean(),
});
export type Claim = z.infer<typeof Claim>;

export const Draft = z.object({
  seat: z.string(),
  stance: z.string(),
  position: z.string(),
  claims: z.array(z.string()),
  counter: z.string(),
  /** The whole answer that the seat would give, which nobody checks. Only the judge reads it. */
  reply: z.string().optional(),
  shape: Shape.optional(),
  /** Shown to the user only. */
  selfConfidence: z.number().nullable(),
  queries: z.array(z.string()),
});
export type Draft = z.infer<typeof Draft>;

/** How a turn ended, before the referee has weighed it. */
export const Vote = z.object({
  round: z.number(),
  seat: z.string(),
  stance: z.string(),
  position: z.string().nullable(),
  /** The claims that it names as the cause of a move. */
  because: z.array(z.string()),
  /** The error that it names as the cause, on a self-contained question. */
  error: z.string(),
  withdraws: z.array(z.string()),
  queries: z.array(z.string()),
});
export type Vote = z.infer<typeof Vote>;

export const Move = z.object({
  round: z.number(),
  seat: z.string(),
  from: z.string(),
  to: z.string(),
  /** An unearned move is conformity, and the earlier ballot stands. */
  earned: z.boolean(),
  because: z.string().nullable(),
});
export type Move = z.infer<typeof Move>;

export const Attack = z.object({
  id: z.string(),
  round: z.number(),
  attacker: z.string(),
  /** Null when nobody was asked to reply: the referee brought an unanswered claim before the jury. */
  defender: z.string().nullable(),
  aim: z.enum(["claim", "premise", "stance"]),
  /** The claim under attack, when the aim is one. */
  target: z.string().nullable(),
  /** Empty when a finding alone is in dispute. */
  stance: z.string(),
  claim: z.string(),
  /** A factual attack that cites nothing from its round's searches. */
  struck: z.boolean(),
});
export type Attack = z.infer<typeof Attack>;

export const Reply = z.object({ answer: z.enum(["concede", "partly", "rebut"]), claim: z.string().nullable() });
export type Reply = z.infer<typeof Reply>;

export const Winner = z.enum(["attack", "defence", "draw", "both"]);
export type Winner = z.infer<typeof Winner>;

export const Ruling = z.object({
  conflict: z.string(),
  /** What each juror said. */
  opinions: z.array(Winner),
  winner: Winner,
  /** The judge's reason; for a draw, "if X, then A; if Y, then B". */
  reason: z.string(),
  /** The referee set the judge's ruling aside: a side with no standing claim cannot beat one that has. */
  corrected: z.boolean(),
});
export type Ruling = z.infer<typeof Ruling>;

export const Conflict = Attack.extend({ reply: Reply.nullable(), ruling: Ruling.nullable() });
export type Conflict = z.infer<typeof Conflict>;

export const Tally = z.object({
  /** A null stance is an abstention. */
  ballots: z.array(z.object({ seat: z.string(), stance: z.string().nullable() })),
  /** Null on a tie. */
  leader: z.string().nullable(),
  agreement: z.number(),
});
export type Tally = z.infer<typeof Tally>;

export const StopReason = z.enum([
  "consensus",
  "substantial-consensus",
  "remaining-seats-agree",
  "too-few-seats",
  "nothing-new",
  "deadlock",
  "exhausted",
  "cost-limit",
  "time-limit",
]);
export type StopReason = z.infer<typeof StopReason>;

export const RoundClose = z.object({
  round: z.number(),
  /** Its `agreement` is the round's convergence. */
  tally: Tally,
  independence: z.number(),
  openConflicts: z.array(z.string()),
  concessions: z.array(z.string()),
  agreed: z.array(z.string()),
  /** An earned move, or a standing claim conceded. */
  progress: z.boolean(),
  roleSwitch: NoteSchema.nullable(),
  stop: StopReason.nullable(),
});
export type RoundClose = z.infer<typeof RoundClose>;

/** `skipped` says why a retrial that was due did not run. */
export const Retrial = z.object({ kind: z.enum(["evidence", "independence"]), skipped: NoteSchema.nullable() });
export type Retrial = z.infer<typeof Retrial>;

export const Jury = z.object({ judge: z.string(), advocate: z.string(), expert: z.string().nullable() });
export type Jury = z.infer<typeof Jury>;

/** How a sentence is set. A `paragraph` starts a new one, and a `sentence` runs on. Cells are split by " | ". */
export const Form = z.enum([
  "lead",
  "paragraph",
  "sentence",
  "heading",
  "item",
  "step",
  "subitem",
  "columns",
  "row",
  "code",
  "subcode",
]);
export type Form = z.infer<typeof Form>;

export const Answer = z.object({
  /** Null for a conditional answer. */
  stance: z.string().nullable(),
  /** The ids of its sentences, which are claims. */
  sentences: z.array(z.string()),
  /** One for each sentence. Without them, the answer is one paragraph. */
  forms: z.array(Form).optional(),
  /** Sentences that failed their check, and that the judge then gave up. */
  dropped: z.array(z.string()).optional(),
  wrongIf: z.string(),
  /** Null when the referee put it together. */
  author: z.string().nullable(),
});
export type Answer = z.infer<typeof Answer>;

export const Objection = z.object({ claim: z.string(), sustained: z.boolean(), reason: NoteSchema });
export type Objection = z.infer<typeof Objection>;

export const Critique = z.object({
  seat: z.string(),
  verdict: z.enum(["sound", "flawed", "unsupported"]),
  flaw: z.string(),
});
export type Critique = z.infer<typeof Critique>;

export const Scores = z.object({
  accuracy: z.number(),
  evidence: z.number(),
  independence: z.number(),
  final: z.number(),
});
export type Scores = z.infer<typeof Scores>;

export const Level = z.enum(["HIGH", "MEDIUM", "LOW"]);
export type Level = z.infer<typeof Level>;

export const Outcome = z.enum(["decided", "conditional", "unverified"]);
export type Outcome = z.infer<typeof Outcome>;

/** Claims that say the same, as one. */
export const PooledFinding = z.object({
  /** The claim whose words it has. */
  id: z.string(),
  text: z.string(),
  claims: z.array(z.string()),
  /** Seats. Empty when code found it. */
  foundBy: z.array(z.string()),
  standing: z.enum(["checked", "disputed", "unverified", "refuted", "withdrawn"]),
  passages: z.array(z.string()),
  place: z.string().nullable(),
  severity: Severity.nullable(),
  fix: z.string().nullable(),
  inAnswer: z.boolean(),
});
export type PooledFinding = z.infer<typeof PooledFinding>;

/** The referee's last word. */
export const Decision = z.object({
  outcome: Outcome,
  stance: z.string().nullable(),
  stopReason: StopReason,
  level: Level,
  reasons: z.array(NoteSchema),
  blind: Tally,
  final: Tally,
  scores: Scores.nullable(),
  /** The answer's sentences that were kept, as claims' ids. */
  sentences: z.array(z.string()),
  shape: Shape.optional(),
  /** The standing findings that the judge left out of an open answer, and that follow it. */
  listed: z.array(z.string()).optional(),
  dropped: z.array(z.string()).optional(),
  caveats: z.array(z.string()).optional(),
  findings: z.array(PooledFinding).optional(),
  agreed: z.array(z.string()),
  dissent: z.object({ speaker: z.string(), text: z.string(), claim: z.string().nullable() }).nullable(),
});
export type Decision = z.infer<typeof Decision>;

export const Usage = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Null when a price is unknown, or when only subscriptions paid. */
  costUsd: z.number().nullable(),
  /** The part of the cost that is known. */
  knownCostUsd: z.number(),
  unpricedCalls: z.number(),
  subscriptionCalls: z.number(),
  searches: z.number(),
});
export type Usage = z.infer<typeof Usage>;
