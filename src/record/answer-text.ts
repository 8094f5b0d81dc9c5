import type { Form } from "./parts.ts";
import type { Verdict } from "./verdict-schema.ts";

const BLOCKS: Partial<Record<Form, string>> = { item: "list", step: "steps", columns: "table", row: "table" };

/** The answer as plain text, with its paragraphs, lists and tables set as Markdown sets them. */
export function answerText(sentences: Verdict["sentences"], unverifiedFlag: string): string {
  let step = 0;
  let before: Form | undefined;
  const parts = sentences.map(({ text, status, form = "sentence" }) => {
    const words = status === "unverified" ? `${text} ${unverifiedFlag}` : text;
    const endsLine = before && ["heading", "code", "columns", "row"].includes(before);
    const runsOn = (form === "sentence" && !endsLine) || (form === "lead" && before === "lead");
    if (runsOn) return ` ${words}`;
    const isSameBlock = before && form !== "columns" && BLOCKS[form] !== undefined && BLOCKS[form] === BLOCKS[before];
    step = form === "step" ? (isSameBlock ? step + 1 : 1) : step;
    before = form;
    const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    const set: Partial<Record<Form, string>> = {
      heading: `### ${words}`,
      item: `- ${words}`,
      step: `${step}. ${words}`,
      columns: `| ${words} |\n|${" --- |".repeat(text.split(" | ").length)}`,
      row: `| ${words} |`,
      code: `${fence}\n${text}\n${fence}${words.slice(text.length).replace(" ", "\n")}`,
    };
    return `${isSameBlock ? "\n" : "\n\n"}${set[form] ?? words}`;
  });
  return parts.join("").trim();
}

/** These only give the answer its form, and state nothing. */
export const isFraming = (form: Form | undefined) => form === "heading" || form === "columns" || form === "code";
