import { isEncoder } from "../record/entailment.ts";
import { type Note, note } from "../record/notes.ts";
import type { Level } from "../record/parts.ts";
import { byId, type State, sourceOf } from "../record/state.ts";
import { LEVELS } from "./entailment.ts";
import { sameStance } from "./stances.ts";
import { argued, backs } from "./standing.ts";
import { unstatedNumbers } from "./text/quotes.ts";
import { announcesChange, isReplaced, weighed, weighingsOf } from "./weighing.ts";

const COMPUTES =
  /\b(?:than|total|sum|average|altogether|combined|twice|half|double|times|at (?:least|most)|over|under|before|after|within)\b|%|합계|평균|이상|이하|보다/i;
const CODE = /^\s*(?:```|~~~)/m;

interface Ground {
  statement: string;
  basis: string[];
  strength: number;
}

/** Each reading that backs a stance: of a source's passages together, or of one claim. */
function groundsOf(state: State, stance: string): Ground[] {
  const ofClaims = argued(state)
    .filter((claim) => backs(state, claim, stance))
    .flatMap(({ text, basis, bearings }) =>
      bearings
        .filter((entry) => sameStance(state, entry.stance, stance))
        .map(({ scores }) => ({ statement: text, basis, strength: scores?.entailed ?? 0 })),
    );
  return [...weighed(state, "for", stance).map((one) => ({ ...one, strength: one.scores.entailed })), ...ofClaims];
}

/** Whether a reading rests on something that an encoder cannot do: reading code, or working out a figure. */
function isBeyondEncoder(state: State, { statement, basis }: Ground): boolean {
  const passages = basis.map((id) => byId(state.passages, id));
  if (passages.some(({ text, lines }) => lines !== null || CODE.test(text))) return true;
  const stated = [...passages.map(({ text }) => text), ...basis.map((id) => sourceOf(state, id).title)];
  const asked = `${state.setup.question} ${statement}`;
  return COMPUTES.test(asked) && unstatedNumbers(asked, stated).length > 0;
}

/** What limits the confidence in an answer that only an encoder has checked. */
export function encoderCeilings(state: State, stance: string): [Level, Note][] {
  const grounds = groundsOf(state, stance);
  if (!isEncoder(state.clerk) || grounds.length === 0) return [];
  const ceilings: [Level, Note][] = [];
  const strong = grounds.filter(({ strength }) => strength >= LEVELS.strong);
  const isLikely = grounds.some(({ strength }) => strength >= LEVELS.likely);
  if (strong.length === 0)
    ceilings.push(isLikely ? ["MEDIUM", note("reading-unsure")] : ["LOW", note("reading-faint")]);
  else if (strong.every((ground) => isBeyondEncoder(state, ground))) ceilings.push(["MEDIUM", note("beyond-encoder")]);

  const readings = weighingsOf(state, stance);
  const basis = grounds.flatMap((ground) => ground.basis);
  const mayBeOutdated = state.passages.some(({ id }) => basis.every((old) => announcesChange(state, id, old)));
  const isQuoted = (id: string) => state.claims.some((claim) => claim.basis.includes(id));
  if (weighed(state, "against", stance).some((against) => !against.basis.some(isQuoted)))
    ceilings.push(["LOW", note("sources-disagree")]);
  else if (readings.some((one) => isReplaced(state, one))) ceilings.push(["MEDIUM", note("source-replaced")]);
  else if (readings.some(({ scores }) => scores.contradicted >= LEVELS.likely))
    ceilings.push(["MEDIUM", note("sources-disagree")]);
  if (mayBeOutdated) ceilings.push(["MEDIUM", note("later-change")]);
  return ceilings;
}
