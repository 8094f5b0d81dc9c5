import type { z } from "zod";
import { choice, ids, object } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeExcerpt, lines } from "../../prompts/text.ts";
import type { Excerpt } from "../../record/evidence.ts";
import type { Support, SupportItem } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const MARKS = ["supported", "partial", "unsupported", "contradicted"] as const;

const SYSTEM = `You check claims against passages. Judge each claim by its own passages alone, not by what you know. ${DATA_RULE} Reply with one JSON object.`;

const RULES = `Mark each numbered claim:
"supported": the passages say it, in any words, or it follows from them.
"partial": they say only part of it, or it drops a condition that they set.
"unsupported": they do not say it.
"contradicted": they say otherwise. Watch for a missing "not", swapped names, and changed numbers or comparisons.`;

export function ruleOnMaterial(passages: Excerpt[]): string | false {
  return (
    passages.some(({ origin }) => origin.kind === "material") &&
    "A passage that is under review supports only claims about what it says or does, never claims about the world."
  );
}

const letter = (index: number) => String.fromCharCode(97 + index);

/** The clerk sees claims and their passages: not the question, and not who spoke. */
export function supportTask(items: SupportItem[]): ClerkTask<Support[]> {
  const fields = items.flatMap(({ passages }, index): [string, z.ZodType<string | string[]>][] => {
    const mark: [string, z.ZodType<string>] = [`claim${index + 1}`, choice(MARKS)];
    const letters = passages.map((_, position) => letter(position));
    return passages.length > 1 ? [mark, [`basis${index + 1}`, ids(letters, letters.length, 1)]] : [mark];
  });
  const described = items.map(({ claim, passages }, index) => ({
    id: `claim${index + 1}`,
    text: claim,
    passages: passages.map(describeExcerpt),
  }));
  const blocks = described.map(({ id, text, passages }, index) => {
    // Claims that follow one another on the same passages share one copy of them.
    const repeated = String(described[index - 1]?.passages) === String(passages);
    const quoted = passages.map(
      (passage, position) => `Passage${passages.length > 1 ? ` ${letter(position)}` : ""}: ${passage}`,
    );
    return lines(...(repeated ? [] : [`\n${quoted.join("\n")}`]), `${id}: ${text}`);
  });
  const prompt = lines(
    RULES,
    ruleOnMaterial(items.flatMap(({ passages }) => passages)),
    data("claims", blocks),
    `Give the mark under each claim's name, as in {"claim1": "..."}.`,
    fields.length > items.length &&
      `Where a claim has several passages, also list the letters of only those that support it, as in "basis1": ["a"].`,
  );
  const shape = object(Object.fromEntries(fields));
  const read = (reply: Record<string, unknown>) =>
    items.map(({ passages }, index): Support => {
      const named = [reply[`basis${index + 1}`]].flat();
      const all = passages.map((_, position) => position);
      const basis = all.filter((position) => named.includes(letter(position)));
      const mark = reply[`claim${index + 1}`] as Support["mark"];
      return { mark, basis: mark === "contradicted" ? [] : basis.length > 0 ? basis : all };
    });
  return {
    name: "support",
    system: SYSTEM,
    prompt,
    data: { items: described },
    shape,
    read,
    temperature: 0,
    maxOutputTokens: 60 + 25 * items.length,
    forVerdict: true,
  };
}
