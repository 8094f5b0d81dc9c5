import type { Asked, Task } from "../../prompts/task.ts";
import { failureEvents, stopForOutage } from "../../prompts/task.ts";
import { oneLine } from "../../prompts/text.ts";
import { withoutStress } from "../../record/answer-text.ts";
import { RunError } from "../../record/errors.ts";
import { note, wordNote } from "../../record/notes.ts";
import type { Draft } from "../../record/parts.ts";
import { byId, type SeatState, type State, sourceOf } from "../../record/state.ts";
import { findingOf } from "../../referee/findings.ts";
import { declaredStance, isOpen, liveVoters } from "../../referee/stances.ts";
import { CANNOT_TELL } from "../../referee/text/labels.ts";
import { type Debate, emitAll, warn } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import { OWN_CLAIMS, type SpokenBallot, stanceIn } from "./ballot.ts";
import { type SpokenClaim, spelledOut } from "./claims.ts";

/** A seat that fails abstains from then on. One that the budget stopped keeps its ballot. */
function excuse(debate: Debate, seat: SeatState, asked: Asked<unknown>): void {
  const name = seat.persona ? `${seat.model} (${seat.persona})` : seat.model;
  if (asked.limit || !seat.votes) emitAll(debate, failureEvents("witness", asked));
  else warn(debate, note("seat-lost", name, asked.error ?? ""));
  if (!asked.limit || seat.stance === null) debate.emit({ type: "seat-lost", seat: seat.id });
}

/** Has several seats speak at once, and hands back what was said in the order of the seats. */
export async function takeTurns<Turn extends { seat: SeatState }, T>(
  debate: Debate,
  key: string,
  turns: Turn[],
  taskFor: (turn: Turn) => Task<T>,
): Promise<(Turn & { said: T })[]> {
  const replies = await Promise.all(
    turns.map(async (turn) => ({
      turn,
      asked: await debate.ask(`${key}/${turn.seat.id}`, turn.seat.model, taskFor(turn)),
    })),
  );
  const failed = replies.filter(({ asked }) => asked.value === null);
  if (liveVoters(debate.state).every(({ id }) => failed.some(({ turn }) => turn.seat.id === id)))
    stopForOutage(failed.map(({ asked }) => asked));
  return replies.flatMap(({ turn, asked }) => {
    if (asked.value === null) excuse(debate, turn.seat, asked);
    return asked.value === null ? [] : [{ ...turn, said: asked.value }];
  });
}

function isOwn(state: State, words: string): boolean {
  return state.setup.question.includes(words) || state.passages.some(({ text }) => text.includes(words));
}

/** These hosts are kept for examples, or have no domain, so such an address cannot pass for a source. */
const EXAMPLE =
  /^https?:\/\/(?:[^/@]*@)?(?:\[[\da-f:]*|[\w-]+|127\.0\.0\.1|(?:[\w-]+\.)*example\.(?:com|org|net))(?::\d+)?(?:[/?#]|$)/i;

function withoutTypedLinks(state: State, text: string): string {
  return text.replace(/https?:\/\/[^\s<>"'`)\]]*[^\s<>"'`)\].,;]/gi, (url) =>
    isOwn(state, url) || EXAMPLE.test(url) ? url : "[link removed]",
  );
}

/** Citations come from the record alone, so those that a model types into its sentence are taken out. */
export function withoutTypedCitations(state: State, text: string): string {
  const bare = withoutTypedLinks(
    state,
    text.replace(/(^|\s)[[(](?:[PFC]\d+[,;\s]*)+[\])]|\s\[\d{1,2}\](?=[.,;]|$)/g, ""),
  );
  // A guided model writes "according to P1", which tells the reader nothing.
  const isId = (word: string) =>
    styleOf(state).guided && !isOwn(state, word) && state.passages.some(({ id }) => id === word);
  return bare.replace(/\bP\d+\b/g, (word) => (isId(word) ? `“${sourceOf(state, word).title}”` : word)).trim() || text;
}

export function recordClaim(debate: Debate, speaker: string, side: string | null, said: SpokenClaim): string {
  const { state } = debate;
  const spoken = spelledOut(state, said);
  const id = `C${state.claims.length + 1}`;
  const byReason = state.parse?.selfContained ?? true;
  const kind = spoken.kind ?? (byReason ? "reasoning" : "fact");
  const clean = spoken.isCode
    ? withoutTypedLinks(state, spoken.text)
    : withoutTypedCitations(state, oneLine(spoken.text));
  const { text, stress } = spoken.hasStress ? withoutStress(clean) : { text: clean, stress: [] };
  const { added, fault, covers } = spoken;
  const marks = {
    ...(added && { added }),
    ...(fault && { fault }),
    ...(covers?.length && { covers }),
    ...(stress.length > 0 && { stress }),
  };
  debate.emit({
    type: "claimed",
    claim: { id, speaker, round: state.round, text, kind, cited: spoken.passages ?? [], side, ...marks },
  });
  return id;
}

/** The stance that a turn ends on. */
export function endingStance(state: State, seat: SeatState, said: SpokenBallot): string {
  if (state.drafts.length > 0 && isOpen(state)) return CANNOT_TELL;
  return stanceIn(said) ?? declaredStance(state, seat) ?? CANNOT_TELL;
}

/** A seat names a finding by its chief claim, which may be another's, and withdraws only its own share in it. */
function ownClaims(state: State, seat: SeatState, id: string): string[] {
  const named = byId(state.claims, id);
  const claims = named.speaker === seat.id ? [named] : (findingOf(state, id)?.claims ?? []);
  return claims.flatMap((claim) => (claim.speaker === seat.id ? claim.id : []));
}

export function recordVote(
  debate: Debate,
  seat: SeatState,
  said: SpokenBallot,
  turn: { claims?: string[]; conceded?: string[]; position?: string | undefined } = {},
): void {
  if (!seat.votes) return;
  const { state } = debate;
  // A speaker who quotes is not asked for a reason: its quotation is one.
  const because = said.because ?? (styleOf(state).quotes ? OWN_CLAIMS : "none");
  const named = because === OWN_CLAIMS ? (turn.claims ?? []) : because && because !== "none" ? [because] : [];
  const conceded = state.claims.filter(({ id }) => turn.conceded?.includes(id));
  debate.emit({
    type: "voted",
    vote: {
      round: state.round,
      seat: seat.id,
      stance: endingStance(state, seat, said),
      position: turn.position ? withoutTypedCitations(state, turn.position) : null,
      // To concede a point is to name it.
      because: [...named, ...conceded.map(({ id }) => id)],
      error: withoutTypedCitations(state, said.error ?? "") || (conceded[0]?.text ?? ""),
      withdraws: (said.withdraw ?? []).flatMap((id) => ownClaims(state, seat, id)),
      queries: said.search ? [said.search] : [],
    },
  });
}

export function failRun(what: string, state: State): never {
  const wasSilent = state.warnings.some(({ code }) => code === "model-silent");
  const causes = state.warnings.map(({ code, values }) => {
    if (code === "cost-spent") return "the cost limit does not cover it; raise it.";
    if (code === "time-spent" && !wasSilent) return "the time limit ran out; raise it.";
    if (code === "model-silent") return wordNote({ code, values }, "en");
    return ["seat-lost", "job-failed"].includes(code) ? values.at(-1) : undefined;
  });
  throw new RunError(`${what}: ${[...new Set(causes.filter(Boolean))].join(" ")}`);
}

/** Records the blind drafts, all together. With none there is no debate, and no verdict. */
export function recordDrafts(debate: Debate, drafts: Draft[]): void {
  if (drafts.length === 0) failRun("No model gave a usable answer", debate.state);
  debate.emit({ type: "drafted", drafts });
}
