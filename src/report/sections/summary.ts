import { note, wordNote } from "../../record/notes.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import {
  type Block,
  bullets,
  type Field,
  field,
  fields,
  type Inline,
  joined,
  line,
  section,
  styled,
  tag,
} from "../document.ts";
import type { Scene } from "../scene.ts";
import { lead, legend } from "./answer.ts";
import { describeChange } from "./change.ts";
import { faultCounts } from "./findings.ts";
import { filesCited } from "./named-places.ts";
import { cites, claimText, levelSpan, spoken } from "./pieces.ts";
import { isOutweighed } from "./sides.ts";

const MOST_UNREAD_NAMED = 3;

const warningField = ({ labels }: Scene, said: string[]) =>
  field(labels.field.warning, ...[...new Set(said)].map((warning) => styled("warn", warning)));

/** That the user's secrets were kept from the models says nothing of the answer, so a short report has it last. */
function isAside({ citesPlaces, lang }: Scene, warning: string): boolean {
  return citesPlaces === true && warning.startsWith(wordNote(note("masked", ""), lang).slice(0, -1));
}

function warnings(scene: Scene): Field {
  const { state, verdict, lang } = scene;
  const said = verdict?.warnings ?? state?.warnings.map((warning) => wordNote(warning, lang)) ?? [];
  return warningField(
    scene,
    said.filter((warning) => !verdict || !isAside(scene, warning)),
  );
}

export function placesCited(scene: Scene): Block[] {
  const { verdict } = scene;
  if (!verdict) return [];
  const asides = verdict.warnings.filter((warning) => isAside(scene, warning));
  return filesCited(scene, [
    ...legend(scene, verdict),
    ...(hasReadingFirst(scene, verdict) || verdict.reading.unread.length === 0 ? [] : fields(reading(scene, verdict))),
    ...asides.flatMap((aside) => line("", styled("faint", aside))),
  ]);
}

/** The first screen: the answer, how far to trust it and why, what would make it wrong, and what was not read. */
export function summary(scene: Scene): Block[] {
  const { verdict, labels, words } = scene;
  if (!verdict) return fields({ ...warnings(scene), look: "notice warn" });
  const reasons = (way: "for" | "against"): Field => ({
    ...field(words.trust[way], ...verdict.why.filter(({ counts }) => counts === way).map(({ text }) => text)),
    look: `why ${way}`,
  });
  const blocks = [
    ...lead(scene, verdict),
    ...fields(
      field(labels.section.findings, faultCounts(scene, verdict)),
      confidence(scene, verdict),
      reasons("for"),
      reasons("against"),
      warnings(scene),
      { ...field(labels.field.wrongIf, spoken(verdict.wrongIf)), look: "doubts" },
      { ...dissent(scene, verdict), look: "dissent" },
      hasReadingFirst(scene, verdict) ? reading(scene, verdict) : field(""),
      { ...field(words.change.title, describeChange(scene, verdict)), look: "change" },
    ),
    ...(scene.citesPlaces ? [] : legend(scene, verdict)),
  ];
  return section(labels.field.answer, blocks, { id: "verdict", look: "verdict" });
}

/** The answer again, for a terminal on which the top has scrolled away. */
export function reprise(scene: Scene): Block[] {
  const { verdict, labels } = scene;
  return verdict ? section(labels.field.answer, [...lead(scene, verdict), ...fields(confidence(scene, verdict))]) : [];
}

function confidence({ labels, words }: Scene, { confidence: { level }, sourcesChecked }: Verdict): Field {
  const name = levelSpan(level, labels.level[level], words, sourcesChecked);
  const unchecked = { ...styled("warn", words.trust.unchecked), drawn: { as: "spoken", look: "unchecked" } } as const;
  const lines: Inline[] = sourcesChecked
    ? [[name, styled("faint", " · "), words.trust[level]]]
    : [unchecked, [name, styled("faint", " · "), words.trust.agreement]];
  return { ...field(labels.field.confidence, ...lines), look: "confidence" };
}

/** What qualifies the answer, and is not in it already. It is read after the answer, which gives it its context. */
export function caveats(scene: Scene): Block[] {
  const { verdict, words } = scene;
  if (!verdict) return [];
  const cited = verdict.sentences.flatMap(({ passages }) => passages);
  const lines = verdict.caveats
    .map((id) => byId(verdict.claims, id))
    .filter(({ basis }) => !basis.some((id) => cited.includes(id)))
    .map((claim) => [spoken(claim.text), cites(scene, claim)]);
  return section(words.caveats, bullets(lines), { id: "caveats" });
}

function dissent(scene: Scene, verdict: Verdict): Field {
  const { labels, words } = scene;
  const { dissent, shape, outcome, why } = verdict;
  if (shape === "open") {
    const { length } = verdict.allFindings.filter(({ standing }) => standing === "disputed");
    return field(words.dissent.disputed, length > 0 && words.dissent.below(length));
  }
  const label = labels.field.dissent;
  // With no answer there is nothing to dissent from, and the evidence or the tally has each side.
  if (outcome !== "decided") return field(label);
  if (!dissent?.claim) return field(label, dissent && spoken(dissent.text));
  const claim = byId(verdict.claims, dissent.claim);
  if (claim.mark !== "supported") return field(label, claimText(scene, claim.id));
  const has = (wanted: string) => why.some(({ code }) => code === wanted);
  const datesOf = (ids: string[]) =>
    ids.flatMap((id) => byId(verdict.sources, byId(verdict.passages, id).source).date ?? []);
  const backing = datesOf(verdict.sentences.flatMap(({ passages }) => passages));
  const isOlder = datesOf(claim.basis).some((date) => backing.some((other) => date < other));
  const fates = [
    ["lost", isOutweighed(verdict, claim)],
    ["replaced", has("source-replaced") && isOlder],
    ["answered", has("opposed-answered")],
  ] as const;
  const fate = fates.find(([, applies]) => applies)?.[0] ?? "stands";
  return field(label, [spoken(claim.text), cites(scene, claim), " ", tag("plain", words.dissent[fate])]);
}

/** A brief report tells only of what was not read, and last unless that lowers the level. */
function hasReadingFirst({ isBrief }: Scene, { why }: Verdict): boolean {
  return !isBrief || why.some(({ code }) => code === "partly-read" || code === "left-unread");
}

function reading({ words }: Scene, verdict: Verdict): Field {
  const { skipped, sources, why } = verdict;
  const { matched, isWhole, unread } = verdict.reading;
  // A file that was skipped might have matched too. The warnings name it.
  if (unread.length === 0)
    return field(
      words.reading.read,
      skipped.length === 0 && (isWhole ? words.reading.whole : matched > 0 && words.reading.all(matched)),
    );
  // What a review leaves unread is code that shares a name with the change, and its headings say little.
  if (sources.some(({ kind }) => kind === "material") && !why.some(({ code }) => code === "partly-read"))
    return field(words.reading.read, words.reading.around(matched - unread.length, matched));
  const names = [...new Set(unread.map(({ location, heading }) => (heading ? `“${heading}”` : location)))];
  const more = names.length - MOST_UNREAD_NAMED;
  const named = joined([...names.slice(0, MOST_UNREAD_NAMED), more > 0 && words.more(more)], ", ");
  return field(words.reading.unread, [words.reading.part(unread.length, matched), " ", named]);
}
