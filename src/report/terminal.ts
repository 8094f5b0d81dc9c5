import type { Verdict } from "../record/verdict-schema.ts";
import { composeReport, type Length } from "./compose.ts";
import { asText, line, styled } from "./document.ts";
import { wordsFor } from "./labels/words.ts";
import { printTerminal } from "./print-terminal.ts";
import { sceneOf } from "./scene.ts";

interface Options {
  length: Length;
  color: boolean;
  width: number;
  /** A report that scrolls a screen of this height ends on the answer again. */
  rows: number | null;
  /** The command that prints this run. */
  command?: string;
}

/** The report as terminal text, ending in a newline. */
export function renderTerminal(verdict: Verdict, options: Options): string {
  const { length, rows, command = `colosseum show ${verdict.id}` } = options;
  const way = length === "usual" && `${wordsFor(verdict.lang).wholeRecord} ${command} --full`;
  const print = (repeatAnswer: boolean) => {
    const view = composeReport(sceneOf(verdict), { length, repeatAnswer });
    return printTerminal([...asText(view), ...line("", way && styled("faint", way))], options);
  };
  const text = print(false);
  return rows && text.split("\n").length > rows ? print(true) : text;
}
