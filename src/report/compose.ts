import { languageOf } from "../record/state.ts";
import type { View } from "./document.ts";
import type { Scene } from "./scene.ts";
import { inFull } from "./sections/answer.ts";
import { agreed, conflicts, objection, rounds, unresolved } from "./sections/debate.ts";
import { about, details, stopped } from "./sections/details.ts";
import { factBase, sources } from "./sections/evidence.ts";
import { doubtful, dropped, faults, ruledOut, whoFoundWhat } from "./sections/findings.ts";
import { sides } from "./sections/sides.ts";
import { critique, drafts, stances, tally } from "./sections/stances.ts";
import { caveats, placesCited, reprise, summary } from "./sections/summary.ts";

const ANSWER = [stopped, summary, faults, inFull, caveats];
const DOUBTS = [sides, unresolved, doubtful, ruledOut, dropped];
const RECORD = [whoFoundWhat, agreed, stances, factBase, drafts, critique, tally, rounds, conflicts, objection];

/** A section that the record has nothing for is left out, so the same lists serve every protocol. */
const LENGTHS = {
  brief: [...ANSWER, placesCited],
  usual: [...ANSWER, ...DOUBTS, placesCited],
  full: [...ANSWER, ...DOUBTS, ...RECORD, sources, details],
};
export type Length = keyof typeof LENGTHS;

/** A run at any stage: the verdict first, if there is one, and then how it came about. */
export function composeReport(scene: Scene, { length = "full" as Length, repeatAnswer = false } = {}): View {
  const { state, verdict, lang, labels, words } = scene;
  const blocks = [...LENGTHS[length], ...(repeatAnswer ? [reprise] : [])].flatMap((write) =>
    write({ ...scene, citesPlaces: length !== "full", isBrief: length === "brief" }),
  );
  return {
    lang,
    spokenLang: state ? languageOf(state) : lang,
    banner: "=== COLOSSEUM ===",
    title: { label: labels.field.question, text: (verdict ?? state?.setup)?.question ?? "" },
    about: about(scene),
    blocks,
    cards: [...scene.cards.values()],
    colophon: words.colophon,
  };
}
