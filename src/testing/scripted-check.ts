import { bare, support } from "./clerk-replies.ts";
import type { Script } from "./script.ts";

const withoutFigures = (text: string) => bare(text).replace(/\d[\d,.]*|\bnot /g, "");
const withoutGloss = (claim: string) => claim.replace(/ \([^()]* = [^()]*\)$/, "");
/** It would contain the claim, but for a number or a "not". */
const denies = (passage: string, claim: string) => withoutFigures(passage).includes(withoutFigures(claim));

const REPLIES: Script["replies"] = {
  claims: ({ data: { items = [] } }) => ({
    claims: items.filter(({ text }) => text.endsWith(".")).map(({ id, text }) => ({ sentence: id, text, topic: "" })),
  }),
  support: ({ data: { items = [] } }) =>
    support({ items: items.map((item) => ({ ...item, text: withoutGloss(item.text) })) }, denies),
  correction: ({ data: { items } }) => {
    const { text = "", passages = [] } = items?.[0] ?? {};
    const sentences = passages.flatMap((passage) => passage.split(/(?<=[.)]|-\d\d)\s+|\n/));
    return { correction: sentences.find((sentence) => denies(sentence, text)) ?? text };
  },
};

/** A script for `scriptedModel` that can check a document, by reading literally. For tests. */
export function checkerScript(script: Script = {}): Script {
  return { stance: "true", ...script, replies: { ...REPLIES, ...script.replies } };
}
