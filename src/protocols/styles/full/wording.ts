import type { z } from "zod";
import { choice, idList, longText, object, optionalList, optionalText, text } from "../../../prompts/fields.ts";
import type { Task } from "../../../prompts/task.ts";
import type { TaskData } from "../../../prompts/task-data.ts";
import { DATA_RULE, lines } from "../../../prompts/text.ts";
import { Severity } from "../../../record/parts.ts";

/** The most claims that one turn may make. */
export const MOST_CLAIMS = 80;
/** More are read, so that what is past the limit can be counted. */
const MOST_READ = 1000;

const SYSTEM = `You are scored on factual accuracy and on completeness, not on agreement. Judge independently. Factual claims with no passage behind them cost you, and so does agreeing without grounds. ${DATA_RULE} Reply with one JSON object.`;

type Part = string | false | null | undefined;

interface Speech<T> extends Pick<Task<T>, "temperature" | "maxOutputTokens" | "forVerdict"> {
  /** What other turns have too comes first, for providers' caches. */
  shared: Part[];
  own: Part[];
  data: TaskData;
  shape: z.ZodType<T>;
}

export function speech<T>(name: string, { shared, own, ...task }: Speech<T>): Task<T> {
  const start = lines(...shared);
  return { name, system: SYSTEM, prompt: lines(start, ...own), shared: start.length, ...task };
}

export const claimFields = (shown: string[]) => ({
  passages: idList(shown),
  text: text(600),
  kind: choice(["fact", "reasoning"], "fact"),
});

export const claimList = (shown: string[]) => optionalList(object(claimFields(shown)), MOST_READ);

export const faultList = (shown: string[]) =>
  optionalList(
    object({
      passages: idList(shown),
      line: optionalText(200),
      text: text(1000),
      severity: choice(Severity.options, "major"),
      fix: longText(600),
    }),
    MOST_READ,
  );

export const CLAIM_RULE = `A claim is {"passages": the ids of all the passages that it rests on, "text", "kind"}. Its text is one point, stands alone (names, not "it") without repeating what the question takes as given, holds no ids, and has code in backticks. Its kind is "fact" if the passages say it, or "reasoning" if you infer or work it out from them. Each is checked against its passages alone.`;

export const FAULT_RULE = `A fault in the material under review is {"passages": the faulty passage and any that show its effect, "line": the added or removed line that is at fault, copied exactly, "text": what changed, an input that shows it, what then happens in place of what should, and each harm that it does through its callers, "severity": "critical" (data loss, a security hole, or failure in ordinary use), "major" (a wrong result or a crash in some real use) or "minor" (cosmetic, or only on odd input), "fix": the step that mends it, if you know, in a sentence with its code in backticks, or fenced if it is several lines}. One mistake is one fault, however many harms it does or lines it spans.`;
