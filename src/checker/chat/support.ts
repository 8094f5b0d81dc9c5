import type { z } from "zod";
import { choice, numbers, object, optionalList, optionalText, ordinal } from "../../prompts/fields.ts";
import { shared } from "../../prompts/shape-cache.ts";
import { DATA_RULE, data, describeExcerpt, lines, oneLine } from "../../prompts/text.ts";
import type { Support, SupportItem } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const FAILURES = ["partial", "unsupported", "contradicted"] as const;
const MOST_READ = 1000;

const SYSTEM = `You check claims against passages. Judge each claim by its own passages alone, not by what you know. ${DATA_RULE} Reply with one JSON object.`;

const rules = (entry: string) => `Put each claim, by its number, in one of two lists.
"supported": its passages say it, in any words, or it follows from them. ${entry}
"failed": any other. Give as "flaw", in a few words, what is not borne out, and a "mark":
"partial": they say only part of it, or it drops a condition that they set.
"unsupported": they do not say it.
"contradicted": they say otherwise. Watch for a missing "not", swapped names, and changed numbers or comparisons.`;

const replyWith = (entry: z.ZodType<number[] | { claim: number; basis: number[] }>) =>
  object({
    supported: optionalList(entry, MOST_READ),
    failed: optionalList(object({ claim: ordinal, flaw: optionalText(200), mark: choice(FAILURES) }), MOST_READ),
    figuresHold: numbers,
  });

// Most claims hold, and the debate waits while the clerk writes. Only a small model needs each number named.
const TERSE = {
  rules: rules(
    "Its entry is a list: its number, then, if it has several passages, the numbers of those that support it. So [[1], [2, 4, 5]] is claim 1, and claim 2 by passages 4 and 5.",
  ),
  reply: replyWith(numbers),
};
const NAMED = {
  rules: rules('Give as "basis" the numbers of those of its passages that support it.'),
  reply: replyWith(object({ claim: ordinal, basis: numbers })),
};

const named = (entry: z.infer<typeof TERSE.reply>["supported"][number]) =>
  Array.isArray(entry) ? { claim: entry[0], basis: entry.slice(1) } : entry;

const whole = shared((reply: typeof TERSE.reply, count: number) =>
  reply.refine(({ supported, failed }) => {
    const listed = new Set([...supported.map(named), ...failed].map(({ claim }) => claim));
    return Array.from({ length: count }).every((_, at) => listed.has(at + 1));
  }, `it needs an entry for each of the claims 1 to ${count}`),
);

/** The clerk sees claims and their passages: not what is asked, and not who spoke. Each passage is shown once. */
export function supportTask(givens: string[], items: SupportItem[], isStrong: boolean): ClerkTask<Support[]> {
  const form = isStrong ? TERSE : NAMED;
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
      isStrong && items[index]?.follows && `after "${oneLine(items[index].follows)}"`,
    ];
    return lines(
      ...fresh.map((passage) => `Passage ${numberOf(passage)}: ${passage}`),
      `${id} (${about.filter(Boolean).join("; ")}): ${oneLine(text)}`,
    );
  });
  const excerpts = items.flatMap(({ passages }) => passages);
  const prompt = lines(
    form.rules,
    items.some(({ isInference }) => isInference) &&
      "An inference, such as advice or a summary, is supported if the facts that it states are in its passages and it is a sound conclusion from them.",
    isStrong &&
      items.some(({ follows }) => follows) &&
      `The words that a claim comes "after" only show what it means, and are not to be checked.`,
    excerpts.some(({ origin }) => origin.kind === "material") &&
      "A passage that is under review supports only claims about what it says or does, never claims about the world.",
    excerpts.some(({ lines }) => lines) && "Read code as a programmer would: what it does when run follows from it.",
    described.some(({ figures }) => figures.length > 0)
      ? `Code could not match the figures to confirm. List a claim under "figuresHold" only if each is in the passages with that meaning, is right by count or arithmetic, is plainly only an example, or is the asker's own.`
      : `"figuresHold" is [].`,
    givens.length > 0 && "Take what the asker says of their own case as given.",
    data("what the asker says", givens),
    data("claims", blocks),
  );
  const shape = whole(form.reply, items.length);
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
      const { supported, failed, figuresHold } = shape.parse(given);
      const held = supported.map(named);
      return described.map(({ passages, figures }, index): Support => {
        const isIts = ({ claim }: { claim: number | undefined }) => claim === index + 1;
        const all = passages.map((_, position) => position);
        const { mark, flaw } = failed.find(isIts) ?? {};
        if (mark) return { mark, basis: mark === "contradicted" ? [] : all, ...(flaw && { flaw }) };
        const basis = all.filter((position) => held.find(isIts)?.basis.includes(numberOf(passages[position] ?? "")));
        return {
          mark: "supported",
          basis: basis.length > 0 ? basis : all,
          ...(figures.length > 0 && figuresHold.includes(index + 1) && { figuresConfirmed: true }),
        };
      });
    },
  };
}
