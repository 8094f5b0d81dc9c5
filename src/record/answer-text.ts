import type { Form } from "./parts.ts";
import type { Verdict } from "./verdict-schema.ts";

/** Neighbours of one kind make one block. */
const KINDS: Record<Form, string> = {
  lead: "prose",
  paragraph: "prose",
  sentence: "prose",
  heading: "heading",
  item: "list",
  subitem: "list",
  step: "steps",
  columns: "table",
  row: "table",
  code: "code",
  subcode: "code",
};

type Formed = { form?: Form | undefined };

/** The text with its code spans blanked, and so of the same length. */
export const outsideCode = (text: string) => text.replace(/(`+)[^`].*?\1/g, (code) => "X".repeat(code.length));

export function cellsOf(row: string): string[] {
  const bars = [...outsideCode(row).matchAll(/ \| /g)].map(({ index }) => index);
  return [-3, ...bars].map((bar, index) => row.slice(bar + 3, bars[index]));
}

/** Takes the marks of bold out of a text, and says where they were. */
export function withoutStress(marked: string): { text: string; stress: number[][] } {
  const stress: number[][] = [];
  let [text, done] = ["", 0];
  for (const { index, 0: bold } of outsideCode(marked).matchAll(
    /(?<![\w*])\*\*[^\s*](?:[^*]*[^\s*])?\*\*(?![a-z\d*])/gi,
  )) {
    text += marked.slice(done, index);
    stress.push([text.length, text.length + bold.length - 4]);
    done = index + bold.length;
    text += marked.slice(index + 2, done - 2);
  }
  return { text: text + marked.slice(done), stress };
}

/** The sentences by block. A list takes in its items' further sentences, code and lesser items. */
export function inBlocks<Sentence extends Formed>(all: Sentence[], standsAlone = (_: Sentence) => false) {
  const blocks: { kind: string; sentences: Sentence[] }[] = [];
  for (const sentence of all) {
    const { form = "sentence" } = sentence;
    const last = blocks.at(-1);
    const kind = KINDS[form] === "prose" && standsAlone(sentence) ? "alone" : KINDS[form];
    const inList = ["sentence", "subitem", "subcode"].includes(form) && ["list", "steps"].includes(last?.kind ?? "");
    const continues = kind === last?.kind && ["lead", "sentence", "item", "step", "row"].includes(form);
    if (last && (inList || (continues && kind !== "alone"))) last.sentences.push(sentence);
    else blocks.push({ kind, sentences: [sentence] });
  }
  return blocks;
}

/** The items of a list, each as a text of its own, in which the lesser items are a list. */
export function inItems<Sentence extends Formed>(list: Sentence[]): Sentence[][] {
  const items: Sentence[][] = [];
  for (const sentence of list) {
    const { form } = sentence;
    if (items.length === 0 || form === "item" || form === "step") items.push([{ ...sentence, form: "paragraph" }]);
    else items.at(-1)?.push({ ...sentence, form: form === "subitem" ? "item" : isCode(form) ? "code" : form });
  }
  return items;
}

/** The sentences as Markdown sets them. `after` gives what follows the words of each. */
export function setAsMarkdown<Sentence extends Formed & { text: string }>(
  all: Sentence[],
  after: (sentence: Sentence) => string,
): string {
  const words = (sentence: Sentence) => [sentence.text, after(sentence)].filter(Boolean).join(" ");
  const fenced = (sentence: Sentence) => {
    const fence = "`".repeat(Math.max(2, ...(sentence.text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    return [fence, sentence.text, fence, after(sentence)].filter(Boolean).join("\n");
  };
  const setRow = (row: Sentence) =>
    `| ${words(row)} |${row.form === "columns" ? `\n|${" --- |".repeat(cellsOf(row.text).length)}` : ""}`;
  function set(some: Sentence[], gap: string): string {
    const blocks = inBlocks(some).map(({ kind, sentences }) => {
      if (kind === "prose") return sentences.map(words).join(" ");
      if (kind === "heading") return `### ${sentences.map(words)}`;
      if (kind === "code" || kind === "table") return sentences.map(kind === "code" ? fenced : setRow).join("\n");
      const items = inItems(sentences).map((item, index) => {
        const marker = kind === "steps" ? `${index + 1}. ` : "- ";
        return marker + set(item, "\n").replaceAll("\n", `\n${" ".repeat(marker.length)}`);
      });
      return items.join("\n");
    });
    return blocks.join(gap);
  }
  return set(all, "\n\n");
}

/** The answer as plain text, with its paragraphs, lists and tables. */
export function answerText(sentences: Verdict["sentences"], unverifiedFlag: string): string {
  return setAsMarkdown(sentences, ({ status }) => (status === "unverified" ? unverifiedFlag : ""));
}

export const isCode = (form: Form | undefined) => form === "code" || form === "subcode";

/** These only give the answer its form, and state nothing. */
export const isFraming = (form: Form | undefined) => form === "heading" || form === "columns" || isCode(form);
