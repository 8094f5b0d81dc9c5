import { languageOf } from "../record/state.ts";
import type { View } from "./document.ts";
import type { Scene } from "./scene.ts";
import { agreed, conflicts, objection, rounds, unresolved } from "./sections/debate.ts";
import { about, details, stopped } from "./sections/details.ts";
import { factBase, findings, sources } from "./sections/evidence.ts";
import { critique, drafts, stances, tally } from "./sections/stances.ts";
import { reprise, summary } from "./sections/summary.ts";

/** A section that the record has nothing for is left out, so the same list serves every protocol. */
const RECORD = [
  findings,
  unresolved,
  agreed,
  stances,
  factBase,
  drafts,
  critique,
  tally,
  rounds,
  conflicts,
  objection,
  sources,
  details,
];

/** A run at any stage: the verdict first, if there is one, and then how it came about. */
export function composeReport(scene: Scene, { brief = false, repeatAnswer = false } = {}): View {
  const { state, verdict, lang, labels, words } = scene;
  const body = brief ? [] : [...RECORD, ...(repeatAnswer ? [reprise] : [])];
  const blocks = [stopped, summary, ...body].flatMap((write) => write(scene));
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
