import { faultsOf } from "../../record/faults.ts";
import type { Claim } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { type Block, group, line, paragraph, section, styled } from "../document.ts";
import { stanceName } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { spoken } from "./pieces.ts";

import { blocksOf, isDisputed, isOwn, OWN, type Sentence, setOut } from "./sentences.ts";

/** An answer of prose that is no longer than this stays in one piece. */
const SHORT_ANSWER = 700;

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
  const isChecked = sentences.some(({ status }) => status === "verified");
  const { title, note } =
    words.open[outcome === "conditional" ? (profile.searches ? outcome : "tied") : isChecked ? "unsettled" : outcome];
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

/** The findings that the judge passed over. A brief report only counts them, unless all were asked for or they are the answer. */
function asides({ isBrief }: Scene, verdict: Verdict) {
  const { body, listed } = partsOf(verdict);
  const areShown = !isBrief || body.length === 0 || verdict.parse?.exhaustive;
  return areShown ? { listed, leftOut: 0 } : { listed: [], leftOut: listed.length };
}

/** What the marks in the answer mean. */
export function legend(scene: Scene, verdict: Verdict): Block[] {
  const { words } = scene;
  const { lead, body, ofFaults } = partsOf(verdict);
  const { listed, leftOut } = asides(scene, verdict);
  const sentences = [lead, body, listed, ...ofFaults.values()].flat();
  const has = (wanted: string) => sentences.some(({ status }) => status === wanted);
  const parts = [
    !scene.isBrief &&
      (has("verified") || faultsOf(verdict).length > 0) &&
      words.legend[scene.citesPlaces ? "named" : "cited"],
    sentences.some((sentence) => isOwn(scene, sentence)) && `${OWN} ${words.legend.reasoning}`,
    has("unverified") && words.legend.unverified,
    sentences.some((sentence) => isDisputed(scene, sentence)) && words.legend.disputed,
    leftOut > 0 && words.leftOut(leftOut),
  ];
  return line("legend", styled("faint", parts.filter(Boolean).join(" ")));
}

export function inFull(scene: Scene): Block[] {
  const { verdict, words } = scene;
  if (!verdict) return [];
  const { body, ofFaults } = partsOf(verdict);
  const { listed } = asides(scene, verdict);
  const bridge: Block[] = body.length && listed.length ? [{ type: "subheading", text: words.alsoFound }] : [];
  // What follows a review's findings starts with a heading only to set it apart from them.
  const rest = ofFaults.size > 0 && body[0]?.form === "heading" ? body.slice(1) : body;
  const blocks = [...setOut(scene, rest), ...bridge, ...setOut(scene, listed)];
  return section(ofFaults.size > 0 ? words.besides : words.inFull, blocks, { id: "answer", look: "part prose" });
}
