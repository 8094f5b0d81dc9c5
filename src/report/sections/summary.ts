import { wordNote } from "../../record/notes.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { locationOf } from "../citations.ts";
import {
  type Block,
  type Field,
  field,
  fields,
  type Inline,
  joined,
  place,
  section,
  styled,
  tag,
} from "../document.ts";
import { formatPercent } from "../format.ts";
import { stanceName } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { cites, claimText, levelSpan, speaker, spoken } from "./pieces.ts";

export function summary(scene: Scene): Block[] {
  const { state, verdict, labels, words, lang } = scene;
  const said = verdict?.warnings ?? state?.warnings.map((warning) => wordNote(warning, lang));
  const warnings = field(labels.field.warning, ...[...new Set(said)].map((warning) => styled("warn", warning)));
  if (!verdict) return fields({ ...warnings, look: "notice warn" });
  const { level, reasons, blindAgreement, agreement } = verdict.confidence;
  const agreed = `${labels.field.agreement}: ${labels.agreement(formatPercent(blindAgreement), formatPercent(agreement))}`;
  const trust = field(labels.field.confidence, levelSpan(level, labels.level[level], words), ...reasons, agreed);
  const body = fields(
    warnings,
    { ...answer(scene, verdict), look: "answer" },
    { ...trust, look: "confidence" },
    { ...field(labels.field.wrongIf, spoken(verdict.wrongIf)), look: "doubts" },
    field(labels.field.dissent, dissent(scene, verdict)),
    field(labels.field.sources, ...placesCited(scene)),
  );
  return section(labels.section.summary, body, { id: "verdict", look: "verdict" });
}

/** The answer again, for a terminal on which the top has scrolled away. */
export function reprise(scene: Scene): Block[] {
  const { verdict, labels, words } = scene;
  if (!verdict) return [];
  const { level } = verdict.confidence;
  const confidence = field(labels.field.confidence, levelSpan(level, labels.level[level], words));
  return section(labels.field.answer, fields(answer(scene, verdict), confidence));
}

function answer(scene: Scene, verdict: Verdict): Field {
  const { labels, words, profile } = scene;
  const { outcome, stance } = verdict;
  const name = stance && stanceName(stance, labels);
  const open = outcome !== "decided" && words.open[outcome === "conditional" && !profile.searches ? "tied" : outcome];
  const sentences = verdict.sentences.map(({ text, status, claim }) => [
    spoken(text),
    status === "verified" && cites(scene, byId(verdict.claims, claim)),
    status === "unverified" && [" ", tag("warn", labels.mark.unverified)],
  ]);
  const has = (wanted: string) => verdict.sentences.some(({ status }) => status === wanted);
  return field(
    labels.field.answer,
    { ...spoken(open ? open.title : (name ?? ""), "headline"), style: "strong" },
    open && styled("warn", `${open.note} ${name ? labels.outcome.leaning(name) : ""}`),
    sentences.length ? joined(sentences, " ") : verdict.answer,
    has("verified") && has("reasoning") && styled("faint", labels.noAnswerSource),
  );
}

function dissent(scene: Scene, { dissent }: Verdict): Inline {
  if (!dissent) return scene.labels.none;
  return [
    speaker(scene, dissent.speaker),
    ": ",
    dissent.claim ? claimText(scene, dissent.claim) : spoken(dissent.text),
  ];
}

/** One line for each place that has been cited so far, after its numbers. */
function placesCited({ citations }: Scene): Inline[] {
  const cited = [...citations.values()];
  return [...new Set(cited.map(locationOf))].map((location) => [
    cited.map((citation) => locationOf(citation) === location && `[${citation.number}]`),
    " ",
    place(location),
  ]);
}
