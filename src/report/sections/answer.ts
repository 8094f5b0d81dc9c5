import { cellsOf, inBlocks, inItems, isFraming } from "../../record/answer-text.ts";
import { faultsOf } from "../../record/faults.ts";
import { withoutHeadings } from "../../record/headings.ts";
import type { Claim } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import {
  type Block,
  group,
  type Inline,
  joined,
  line,
  list,
  paragraph,
  section,
  styled,
  table,
  tag,
} from "../document.ts";
import { stanceName } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { fileOf, mainPassages, namedPlaces } from "./named-places.ts";
import { cites, spoken, spokenPart } from "./pieces.ts";

type Sentence = Verdict["sentences"][number];

/** An answer of prose that is no longer than this stays in one piece. */
const SHORT_ANSWER = 700;
/** A lead may rest on all that follows it, which has its own citations. */
const MOST_LEAD_CITATIONS = 4;

/** An item that is quoted from a list comes with that list's bullet. */
const BULLET = /^[-*•] (?=\p{L}|`)/u;

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

function isQuotation({ record }: Scene, { text, passages }: Sentence): boolean {
  return passages.some((id) => squeezed(withoutHeadings(byId(record.passages, id).text)) === squeezed(text));
}

/** What follows the models' own inference or advice. */
const OWN = "†";

function isOwn({ record, verdict, citesPlaces }: Scene, { claim, text, form, status }: Sentence): boolean {
  const statesNothing = isFraming(form) || text.endsWith(":");
  const isAmongFacts = verdict?.sentences.some((other) => other.status === "verified") === true;
  // A lead, and all that a review says of code, is plainly a conclusion. A short report marks only what nobody checked.
  const isPlain = citesPlaces || form === "lead" || verdict?.allFindings.some(({ severity }) => severity);
  const isInferred = status === "verified" && !isPlain && byId(record.claims, claim).kind === "reasoning";
  return isAmongFacts && !statesNothing && (isInferred || status === "reasoning");
}

function mostCited({ verdict }: Scene, { form }: Sentence): number | undefined {
  const hasBody = verdict?.sentences.some((other) => other.form !== "lead" && other.status === "verified");
  return form === "lead" && hasBody ? MOST_LEAD_CITATIONS : undefined;
}

function marks(scene: Scene, sentence: Sentence): Inline {
  const { record, verdict, labels, words } = scene;
  const { status, claim, form } = sentence;
  const said = byId(record.claims, claim);
  const isDisputed = verdict?.allFindings.some(
    ({ standing, claims }) => standing === "disputed" && claims.some((id) => id === claim || said.covers?.includes(id)),
  );
  return [
    isOwn(scene, sentence) && styled("faint", OWN),
    status === "verified" && !scene.citesPlaces && cites(scene, said, mostCited(scene, sentence)),
    status === "unverified" && [" ", tag("warn", labels.mark.unverified)],
    isDisputed === true && form !== "lead" && [" ", tag("warn", words.standing.disputed)],
  ];
}

/** Stands at both ends of what is bold. */
const BOLD = "\0";

function withBold({ record }: Scene, { text, claim }: Sentence): string {
  const cuts = byId(record.claims, claim).stress?.flat() ?? [];
  return [0, ...cuts].map((cut, index) => text.slice(cut, cuts[index]).replaceAll(BOLD, "")).join(BOLD);
}

const stressed = (text: string): Inline =>
  text.split(BOLD).map((part, index) => spokenPart(part, undefined, index % 2 ? "strong" : "plain"));

function written(scene: Scene, sentence: Sentence): Inline {
  return [stressed(withBold(scene, sentence).replace(BULLET, "")), marks(scene, sentence)];
}

type Places = (sentences: Sentence[]) => Inline;

function tableOf(scene: Scene, sentences: Sentence[], places: Places): Block[] {
  const width = Math.max(...sentences.map(({ text }) => cellsOf(text).length));
  const padded = (row: string) => Array.from({ length: width }, (_, column) => cellsOf(row)[column] ?? "");
  const head = sentences.find(({ form }) => form === "columns");
  const rows = sentences
    .filter((sentence) => sentence !== head)
    .map((row) =>
      padded(withBold(scene, row)).map((cell, column) => [
        [stressed(cell), column === width - 1 && [marks(scene, row), places([row])]],
      ]),
    );
  return table(padded(head?.text.replaceAll("`", "") ?? ""), rows);
}

function blockOf(scene: Scene, kind: string, sentences: Sentence[], places: Places): Block[] {
  const words = () => [
    joined(
      sentences.map((sentence) => written(scene, sentence)),
      " ",
    ),
    places(sentences),
  ];
  if (kind === "table") return tableOf(scene, sentences, places);
  if (kind === "code") return sentences.map(({ text }) => ({ type: "code", text }));
  if (kind === "heading") return [{ type: "subheading", text: words() }];
  if (kind === "prose") return [paragraph(words())];
  if (kind === "alone")
    return sentences.map((one) => ({
      type: "quotation",
      text: ["“", spoken(one.text), "”", marks(scene, one), places([one])],
    }));
  const items = inItems(sentences).map((item, index) => ({
    marker: kind === "steps" ? `${index + 1}.` : undefined,
    blocks: inBlocks(item).flatMap((inner) => blockOf(scene, inner.kind, inner.sentences, places)),
  }));
  return list(items, "items");
}

function blocksOf(scene: Scene, all: Sentence[], places: Places = () => null): Block[] {
  return inBlocks(all, (one) => isQuotation(scene, one)).flatMap(({ kind, sentences }) =>
    blockOf(scene, kind, sentences, places),
  );
}

/** The sentences as paragraphs, lists, tables and code, with their citations and marks. */
function setOut(scene: Scene, all: Sentence[]): Block[] {
  if (!scene.citesPlaces) return blocksOf(scene, all);
  const starts = all.flatMap(({ form }, at) => (at === 0 || form === "heading" ? at : []));
  return starts.flatMap((start, index) => citedByName(scene, all.slice(start, starts[index + 1])));
}

/** What stands under one heading is cited once, at its end, unless most of its files each bear out one sentence. */
function citedByName(scene: Scene, part: Sentence[]): Block[] {
  const mainOf = (some: Sentence[]) => some.flatMap((sentence) => mainPassages(scene, sentence));
  const filesOf = (some: Sentence[]) => [...new Set(mainOf(some).map((id) => fileOf(scene, id)))];
  const [files, citations] = [filesOf(part), part.flatMap((sentence) => filesOf([sentence]))];
  const recurring = files.filter((file) => citations.indexOf(file) !== citations.lastIndexOf(file));
  const isOneParagraph = inBlocks(part).every(({ kind }, at) => kind === "heading" || (kind === "prose" && at < 2));
  if (isOneParagraph || recurring.length * 2 < Math.max(1, files.length))
    return blocksOf(scene, part, (some) => namedPlaces(scene, mainOf(some)));
  const sources = [styled("faint", `${scene.words.source(files.length)}:`), namedPlaces(scene, mainOf(part))];
  return [...blocksOf(scene, part), ...line("", sources)];
}

/** Takes out what the judge wrote under a heading that names a fault, which is shown with that fault. */
function byFault(verdict: Verdict, sentences: Sentence[]) {
  const faults = faultsOf(verdict);
  const ofFaults = new Map<string, Sentence[]>(faults.map(({ id }) => [id, []]));
  const faultOf = (ids: string[] = []) => faults.find(({ claims }) => claims.some((id) => ids.includes(id)))?.id ?? "";
  const rest: Sentence[] = [];
  let home = rest;
  for (const sentence of sentences.filter(({ claim }) => !faultOf([claim]))) {
    if (sentence.form === "heading") home = ofFaults.get(faultOf(byId(verdict.claims, sentence.claim).covers)) ?? rest;
    (sentence.listed ? rest : home).push(sentence);
  }
  const headsNothing = ({ form }: Sentence, at: number) =>
    form === "heading" && (rest[at + 1]?.listed ?? !rest[at + 1]);
  return { ofFaults, rest: rest.filter((sentence, at) => !headsNothing(sentence, at)) };
}

/** What the first screen has of the answer, what follows it, and what code added below the judge's text. */
function partsOf(verdict: Verdict) {
  const bare = (text: string) => text.toLowerCase().replace(/[.!:]$/, "");
  const isHeadline = ({ text }: Sentence) =>
    verdict.outcome === "decided" && bare(text) === bare(verdict.stance ?? "") && !opensWithStance(verdict);
  const all = verdict.sentences.filter((sentence) => !isHeadline(sentence));
  const bodyStarts = all.findIndex(({ form }) => form && form !== "lead");
  const lead = bodyStarts < 0 ? all : all.slice(0, bodyStarts);
  const { ofFaults, rest } = byFault(verdict, all.slice(lead.length));
  const [body, listed] = [rest.filter((one) => !one.listed), rest.filter((one) => one.listed)];
  const isShort =
    ofFaults.size === 0 &&
    body.every(({ form = "sentence" }) => ["lead", "paragraph", "sentence"].includes(form)) &&
    [...lead, ...body].reduce((sum, { text }) => sum + text.length, 0) <= SHORT_ANSWER;
  return { lead: isShort ? [...lead, ...body] : lead, body: isShort ? [] : body, listed, ofFaults };
}

/** For each fault, the heading that the answer gives it, and what it says there. */
export function toldOfFaults(scene: Scene, verdict: Verdict) {
  const { ofFaults } = partsOf(verdict);
  return (fault: string) => {
    const [heading, ...body] = ofFaults.get(fault) ?? [];
    const isStated = body.some(({ status }) => status === "verified");
    return {
      title: heading ? spoken(heading.text, undefined, "strong") : null,
      isStated,
      rank: heading ? verdict.sentences.indexOf(heading) : verdict.sentences.length,
      set: () => blocksOf(scene, body),
    };
  };
}

/** A stance may be a name such as "npm", so it gets a capital only where the answer gives it one. */
function capitalised(name: string, answer: string): string {
  const capital = name.charAt(0).toUpperCase() + name.slice(1);
  return /^(?:(?:yes|no|true|false)$|the )/.test(name) || answer.includes(capital) ? capital : name;
}

/** An open answer has none: many of its findings may hold, whatever became of its lead. */
function headline({ labels, words, profile }: Scene, { outcome, stance, shape, answer, sentences }: Verdict): Block[] {
  if (shape === "open") return [];
  const name = stance && stanceName(stance, labels);
  if (outcome === "decided") return line("headline", spoken(capitalised(name ?? "", answer), undefined, "strong"));
  const isCited = sentences.some(({ status }) => status === "verified");
  const { title, note } =
    words.open[outcome === "conditional" ? (profile.searches ? outcome : "tied") : isCited ? "unsettled" : outcome];
  return [
    ...line("headline", styled("strong", title)),
    ...line("caveat", styled("warn", `${note} ${name ? labels.outcome.leaning(name) : ""}`)),
  ];
}

/** The stance is code's to state. A lead that opens by stating it in bold, with whatever hedge, needs no headline above it. */
function opensWithStance(verdict: Verdict): boolean {
  const [first] = verdict.sentences;
  const [start, end] = (first && byId(verdict.claims, first.claim).stress?.[0]) ?? [];
  const wordsOf = (text = "") => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const isFor = ({ bearings }: Claim) =>
    bearings.some(({ stance, bearing }) => stance === verdict.stance && bearing === "for");
  const said: string[] = wordsOf(first?.text.slice(0, end));
  const isStated =
    wordsOf(verdict.stance ?? "").every((word) => said.includes(word)) ||
    (first?.status === "verified" && isFor(byId(verdict.claims, first.claim)));
  return verdict.outcome === "decided" && start === 0 && isStated;
}

export function lead(scene: Scene, verdict: Verdict): Block[] {
  const text = verdict.sentences.length ? setOut(scene, partsOf(verdict).lead) : [paragraph(verdict.answer)];
  return group("answer", [...(opensWithStance(verdict) ? [] : headline(scene, verdict)), ...text]);
}

/** What the marks in the answer mean. */
export function legend(scene: Scene, verdict: Verdict): Block[] {
  const { words } = scene;
  const { lead, body, listed, ofFaults } = partsOf(verdict);
  const sentences = [lead, body, listed, ...ofFaults.values()].flat();
  const has = (wanted: string) => sentences.some(({ status }) => status === wanted);
  const parts = [
    (has("verified") || faultsOf(verdict).length > 0) && words.legend[scene.citesPlaces ? "named" : "cited"],
    sentences.some((sentence) => isOwn(scene, sentence)) && `${OWN} ${words.legend.reasoning}`,
    has("unverified") && words.legend.unverified,
  ];
  return line("legend", styled("faint", parts.filter(Boolean).join(" ")));
}

export function inFull(scene: Scene): Block[] {
  const { verdict, words } = scene;
  if (!verdict) return [];
  const { body, listed, ofFaults } = partsOf(verdict);
  const bridge: Block[] = body.length && listed.length ? [{ type: "subheading", text: words.alsoFound }] : [];
  // What follows a review's findings starts with a heading only to set it apart from them.
  const rest = ofFaults.size > 0 && body[0]?.form === "heading" ? body.slice(1) : body;
  const blocks = [...setOut(scene, rest), ...bridge, ...setOut(scene, listed)];
  return section(ofFaults.size > 0 ? words.besides : words.inFull, blocks, { id: "answer", look: "part prose" });
}
