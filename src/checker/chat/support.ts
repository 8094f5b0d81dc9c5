import { choice, entries, flag, numbers, object, oneOf, optionalText } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeExcerpt, lines, oneLine } from "../../prompts/text.ts";
import { sentenceEnds } from "../../referee/text/sentences.ts";
import type { Support, SupportItem } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const MARKS = ["supported", "partial", "unsupported", "contradicted"] as const;

const SYSTEM = `You check claims against passages. Judge each claim by its own passages alone, not by what you know. ${DATA_RULE} Reply with one JSON object.`;

const RULES = `Under "marks", give each claim's "id" and its "mark":
"supported": its passages say it, in any words, or it follows from them.
"partial": they say only part of it, or it drops a condition that they set.
"unsupported": they do not say it.
"contradicted": they say otherwise. Watch for a missing "not", swapped names, and changed numbers or comparisons.
"basis" is the numbers of those of its passages that support it. "flaw" says in a few words what is not borne out, and is empty for a supported claim.`;

/** What the asker says of their own case, without what they ask. */
function givensOf(question: string): string[] {
  const text = oneLine(question);
  const ends = [0, ...sentenceEnds(text), text.length];
  const sentences = ends.slice(1).flatMap((end, index) => text.slice(ends[index], end).trim() || []);
  return sentences.length > 1 ? sentences.filter((sentence) => !sentence.endsWith("?")) : [];
}

/** The clerk sees claims and their passages: not what is asked, and not who spoke. Each passage is shown once. */
export function supportTask(question: string, items: SupportItem[]): ClerkTask<Support[]> {
  const described = items.map(({ claim, passages, figures = [] }, index) => ({
    id: `claim${index + 1}`,
    text: claim,
    passages: passages.map(describeExcerpt),
    figures,
  }));
  const shown: string[] = [];
  const numberOf = (passage: string) => shown.indexOf(passage) + 1;
  const blocks = described.map(({ id, text, passages, figures }, index) => {
    const fresh = [...new Set(passages)].filter((passage) => !shown.includes(passage));
    shown.push(...fresh);
    const about = [
      `passages ${passages.map(numberOf).join(", ")}`,
      items[index]?.isInference && "an inference",
      figures.length > 0 && `figures to confirm: ${figures.join(" / ")}`,
    ];
    return lines(
      ...fresh.map((passage) => `Passage ${numberOf(passage)}: ${passage}`),
      `${id} (${about.filter(Boolean).join("; ")}): ${oneLine(text)}`,
    );
  });
  const excerpts = items.flatMap(({ passages }) => passages);
  const givens = givensOf(question);
  const prompt = lines(
    RULES,
    items.some(({ isInference }) => isInference) &&
      "An inference, such as advice or a summary, is supported if the facts that it states are in its passages and it is a sound conclusion from them.",
    excerpts.some(({ origin }) => origin.kind === "material") &&
      "A passage that is under review supports only claims about what it says or does, never claims about the world.",
    excerpts.some(({ lines }) => lines) && "Read code as a programmer would: what it does when run follows from it.",
    described.some(({ figures }) => figures.length > 0)
      ? `Code could not match the figures to confirm. Set "figuresHold" only if each is in the passages with that meaning, is right by count or arithmetic, is plainly only an example, or is the asker's own.`
      : `"figuresHold" is false.`,
    givens.length > 0 && "Take what the asker says of their own case as given.",
    data("what the asker says", givens),
    data("claims", blocks),
  );
  const keys = described.map(({ id }) => id);
  const mark = object({
    id: oneOf(keys, ""),
    mark: choice(MARKS),
    basis: numbers,
    flaw: optionalText(200),
    figuresHold: flag,
  });
  const shape = object({ marks: entries(keys, mark) });
  return {
    name: "support",
    system: SYSTEM,
    prompt,
    data: { items: described, passages: shown.map((text) => ({ id: String(numberOf(text)), text })) },
    shape,
    temperature: 0,
    maxOutputTokens: 60 + 50 * items.length + 3 * excerpts.length,
    forVerdict: true,
    read(given) {
      const { marks } = shape.parse(given);
      return described.map(({ id, passages, figures }): Support => {
        const {
          mark = "unsupported",
          basis: named = [],
          flaw = "",
          figuresHold,
        } = marks.find((one) => one.id === id) ?? {};
        const all = passages.map((_, position) => position);
        const basis = all.filter((position) => named.includes(numberOf(passages[position] ?? "")));
        return {
          mark,
          basis: mark === "contradicted" ? [] : basis.length > 0 ? basis : all,
          ...(mark !== "supported" && flaw && { flaw }),
          ...(figuresHold && figures.length > 0 && { figuresConfirmed: true }),
        };
      });
    },
  };
}
