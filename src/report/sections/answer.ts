import { faultsOf } from "../../record/faults.ts";
import { withoutHeadings } from "../../record/headings.ts";
import type { Form } from "../../record/parts.ts";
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
import { cites, spoken } from "./pieces.ts";

type Sentence = Verdict["sentences"][number];

/** An answer of prose that is no longer than this stays in one piece. */
const SHORT_ANSWER = 700;
/** A lead may rest on all that follows it, which has its own citations. */
const MOST_LEAD_CITATIONS = 4;

/** Neighbours of one kind make one block. */
const KINDS: Record<Form, string> = {
  lead: "prose",
  paragraph: "prose",
  sentence: "prose",
  heading: "heading",
  item: "list",
  step: "steps",
  columns: "table",
  row: "table",
  code: "code",
};

/** An item that is quoted from a list comes with that list's bullet. */
const BULLET = /^[-*•] (?=\p{L}|`)/u;

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

function isQuotation({ record }: Scene, { text, passages }: Sentence): boolean {
  return passages.some((id) => squeezed(withoutHeadings(byId(record.passages, id).text)) === squeezed(text));
}

function marks(scene: Scene, { status, claim, form }: Sentence): Inline {
  const { record, verdict, labels, words } = scene;
  const said = byId(record.claims, claim);
  const isDisputed = verdict?.allFindings.some(
    ({ standing, claims }) => standing === "disputed" && claims.some((id) => id === claim || said.covers?.includes(id)),
  );
  const hasBody = verdict?.sentences.some((other) => other.form !== "lead" && other.status === "verified");
  return [
    status === "verified" && cites(scene, said, form === "lead" && hasBody ? MOST_LEAD_CITATIONS : undefined),
    status === "unverified" && [" ", tag("warn", labels.mark.unverified)],
    isDisputed === true && form !== "lead" && [" ", tag("warn", words.standing.disputed)],
  ];
}

function written(scene: Scene, sentence: Sentence): Inline {
  return [spoken(sentence.text.replace(BULLET, "")), marks(scene, sentence)];
}

function tableOf(scene: Scene, sentences: Sentence[]): Block[] {
  const cellsOf = ({ text }: Sentence) => text.split(" | ");
  const width = Math.max(...sentences.map((sentence) => cellsOf(sentence).length));
  const padded = (cells: string[]) => Array.from({ length: width }, (_, column) => cells[column] ?? "");
  const [head] = sentences.filter(({ form }) => form === "columns");
  const rows = sentences
    .filter((sentence) => sentence !== head)
    .map((row) =>
      padded(cellsOf(row)).map((cell, column) => [[spoken(cell), column === width - 1 && marks(scene, row)]]),
    );
  return table(
    padded(head ? cellsOf(head) : []).map((name) => name.replaceAll("`", "")),
    rows,
  );
}

function runsOf(scene: Scene, sentences: Sentence[]) {
  const runs: { kind: string; sentences: Sentence[] }[] = [];
  for (const sentence of sentences) {
    const { form = "sentence" } = sentence;
    const last = runs.at(-1);
    const kind = KINDS[form] === "prose" && isQuotation(scene, sentence) ? "quotation" : KINDS[form];
    const continuesItem = form === "sentence" && (last?.kind === "list" || last?.kind === "steps");
    const continues = kind === last?.kind && ["lead", "sentence", "item", "step", "row"].includes(form);
    if (last && (continuesItem || (continues && kind !== "quotation"))) last.sentences.push(sentence);
    else runs.push({ kind, sentences: [sentence] });
  }
  return runs;
}

/** The sentences as paragraphs, lists, tables and code, each with its citations or its mark. */
function setOut(scene: Scene, all: Sentence[]): Block[] {
  const write = (sentence: Sentence) => written(scene, sentence);
  return runsOf(scene, all).flatMap(({ kind, sentences }): Block[] => {
    if (kind === "table") return tableOf(scene, sentences);
    if (kind === "code") return sentences.map(({ text }) => ({ type: "code", text }));
    if (kind === "heading") return [{ type: "subheading", text: sentences.map(write) }];
    if (kind === "quotation")
      return sentences.map((one) => ({ type: "quotation", text: ["“", spoken(one.text), "”", marks(scene, one)] }));
    if (kind === "prose") return [paragraph(joined(sentences.map(write), " "))];
    const items: Inline[][] = [];
    for (const sentence of sentences)
      if (sentence.form === "item" || sentence.form === "step") items.push([write(sentence)]);
      else items.at(-1)?.push(" ", write(sentence));
    const marked = (index: number) => (kind === "steps" ? `${index + 1}.` : undefined);
    return list(
      items.map((text, index) => ({ marker: marked(index), blocks: [paragraph(text)] })),
      "items",
    );
  });
}

/** Takes out what the judge wrote of each fault, which is shown with that fault. */
function byFault(verdict: Verdict, sentences: Sentence[]) {
  const faults = faultsOf(verdict);
  const ofFaults = new Map<string, Sentence[]>(faults.map(({ id }) => [id, []]));
  const rest: Sentence[] = [];
  let home = rest;
  for (const sentence of sentences) {
    const stated = [sentence.claim, ...(byId(verdict.claims, sentence.claim).covers ?? [])];
    const [fault, another] = faults.filter(({ claims }) => claims.some((id) => stated.includes(id)));
    const isMovable = ["item", "paragraph", "sentence"].includes(sentence.form ?? "sentence");
    const own = isMovable && fault && !another ? ofFaults.get(fault.id) : undefined;
    home = own ?? (sentence.form === "sentence" && !fault ? home : rest);
    home.push(sentence);
  }
  const headsNothing = ({ form }: Sentence, at: number) =>
    form === "heading" && (rest[at + 1]?.listed || (rest[at + 1]?.form ?? "heading") === "heading");
  return { ofFaults, rest: rest.filter((sentence, at) => !headsNothing(sentence, at)) };
}

/** What the first screen has of the answer, what follows it, and what code added below the judge's text. */
function partsOf(verdict: Verdict) {
  const bare = (text: string) => text.toLowerCase().replace(/[.!:]$/, "");
  const isHeadline = ({ text }: Sentence) => verdict.outcome === "decided" && bare(text) === bare(verdict.stance ?? "");
  const all = verdict.sentences.filter((sentence) => !isHeadline(sentence));
  const bodyStarts = all.findIndex(({ form }) => form && form !== "lead");
  const lead = bodyStarts < 0 ? all : all.slice(0, bodyStarts);
  const { ofFaults, rest } = byFault(verdict, all.slice(lead.length));
  const [body, listed] = [rest.filter((one) => !one.listed), rest.filter((one) => one.listed)];
  const isShort =
    ofFaults.size === 0 &&
    body.every(({ form = "sentence" }) => KINDS[form] === "prose") &&
    [...lead, ...body].reduce((sum, { text }) => sum + text.length, 0) <= SHORT_ANSWER;
  return { lead: isShort ? [...lead, ...body] : lead, body: isShort ? [] : body, listed, ofFaults };
}

/** For each fault, what the answer says of it. */
export function toldOfFaults(scene: Scene, verdict: Verdict): (fault: string) => Inline {
  const { ofFaults } = partsOf(verdict);
  return (fault) =>
    joined(
      (ofFaults.get(fault) ?? []).map((sentence) => written(scene, sentence)),
      " ",
    );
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

export function lead(scene: Scene, verdict: Verdict): Block[] {
  const text = verdict.sentences.length ? setOut(scene, partsOf(verdict).lead) : [paragraph(verdict.answer)];
  return group("answer", [...headline(scene, verdict), ...text]);
}

/** What the marks in the answer mean. */
export function legend({ words }: Scene, verdict: Verdict): Block[] {
  const { lead, body, listed, ofFaults } = partsOf(verdict);
  const sentences = [lead, body, listed, ...ofFaults.values()].flat();
  const has = (wanted: string) => sentences.some(({ status }) => status === wanted);
  const parts = [
    (has("verified") || faultsOf(verdict).length > 0) && words.legend.cited,
    has("verified") && has("reasoning") && words.legend.reasoning,
    has("unverified") && words.legend.unverified,
  ];
  return line("legend", styled("faint", parts.filter(Boolean).join(" ")));
}

export function inFull(scene: Scene): Block[] {
  const { verdict, words } = scene;
  if (!verdict) return [];
  const { body, listed, ofFaults } = partsOf(verdict);
  const bridge: Block[] = body.length && listed.length ? [{ type: "subheading", text: words.alsoFound }] : [];
  const blocks = [...setOut(scene, body), ...bridge, ...setOut(scene, listed)];
  return section(ofFaults.size > 0 ? words.besides : words.inFull, blocks, { id: "answer", look: "part prose" });
}
