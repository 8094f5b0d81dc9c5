// An encoder is distracted by sentences on other subjects, so a doubtful reading is made again without them.
import { termsOf } from "../../evidence/text/terms.ts";
import { oneLine } from "../../prompts/text.ts";
import type { Entailment } from "../../record/entailment.ts";
import type { Excerpt } from "../../record/evidence.ts";
import { withoutHeadings } from "../../record/headings.ts";
import { bearingOf, LEVELS } from "../../referee/entailment.ts";
import { splitSentences } from "../../referee/text/sentences.ts";
import { premiseOf, type Reader, type Reading, read, readTogether, sharedWords } from "./reader.ts";

const MOST_CLOSE_SENTENCES = 4;

/** Drops a contradiction if the sentences with the statement's words say nothing, and it does not hold in reverse. */
export async function withoutAsides(reader: Reader, reading: Reading, statement: string): Promise<Reading> {
  if (bearingOf(reading.scores) !== "against") return reading;
  const premise = premiseOf(reading.basis);
  const related = splitSentences(premise).filter((sentence) => sharedWords(sentence, statement) > 0);
  if (related.length === 0) return reading;
  const scores = await read(reader, related, statement);
  const isAside = bearingOf(scores) === "beside" && bearingOf(await read(reader, [statement], premise)) !== "against";
  return isAside ? { scores, basis: [] } : reading;
}

/** The few sentences that between them hold most of a claim's words. */
function closestSentences(sentences: string[], claim: string): Set<string> {
  const closest = new Set<string>();
  let wanted = [...new Set(termsOf(claim))];
  const held = sentences.map((text) => ({ text, terms: new Set(termsOf(text)) }));
  while (closest.size < MOST_CLOSE_SENTENCES) {
    const gainOf = ({ terms }: { terms: Set<string> }) => wanted.filter((term) => terms.has(term)).length;
    const [best] = held.toSorted((a, b) => gainOf(b) - gainOf(a));
    if (!best || gainOf(best) === 0) break;
    closest.add(best.text);
    wanted = wanted.filter((term) => !best.terms.has(term));
  }
  return closest;
}

/** The mean of two readings' logits. */
function pooled(a: Entailment, b: Entailment): Entailment {
  const mean = (key: keyof Entailment) => Math.sqrt(a[key] * b[key]);
  const sum = mean("entailed") + mean("neutral") + mean("contradicted") || 1;
  return { entailed: mean("entailed") / sum, neutral: mean("neutral") / sum, contradicted: mean("contradicted") / sum };
}

/** Passages that only lean towards a claim support it if they do so together with a reading of their closest sentences. */
export async function readClosely(reader: Reader, passages: Excerpt[], claim: string): Promise<Reading> {
  const whole = await readTogether(reader, passages, claim);
  if (bearingOf(whole.scores, LEVELS.faint) !== "for" || whole.scores.entailed >= LEVELS.firm) return whole;
  const bodyOf = ({ text }: Excerpt) => splitSentences(oneLine(withoutHeadings(text)));
  const closest = closestSentences(passages.flatMap(bodyOf), claim);
  const keptOf = (passage: Excerpt) => bodyOf(passage).filter((sentence) => closest.has(sentence));
  const basis = passages.filter((passage) => keptOf(passage).length > 0);
  if (basis.length === 0) return whole;
  // The headings stay, since one may call the sentence a myth.
  const shortened = basis.map((passage) => ({
    ...passage,
    text: passage.text.replace(withoutHeadings(passage.text), () => keptOf(passage).join(" ")),
  }));
  const scores = pooled(whole.scores, await read(reader, shortened, claim));
  return scores.entailed >= LEVELS.firm ? { scores, basis } : whole;
}
