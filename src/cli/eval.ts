import { access, constants, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { EvalChoices, evaluateSheet } from "../eval/evaluate.ts";
import { renderEvaluation } from "../eval/report/terminal.ts";
import { RunError, UsageError } from "../record/errors.ts";
import { validated } from "../run/options.ts";
import { type BatchFlags, failIfMissing, openSheet, reportRow, showProgress, toBatchOptions } from "./batch.ts";
import { printJson, reportStyle } from "./screen.ts";
import { withSession } from "./session.ts";

interface EvalFlags extends BatchFlags {
  protocol?: string[];
  plot?: string;
}

async function checkPlotPath(path: string): Promise<void> {
  if (!/\.svg$/i.test(path)) throw new UsageError("--plot draws SVG. Give a file name that ends in .svg.");
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new UsageError(`Cannot write ${path}. Give --plot a file in a folder that exists and is writable.`);
  });
}

export async function evaluate(file: string, { protocol: protocols, plot, ...flags }: EvalFlags): Promise<void> {
  const flagOf = (name: string) => `--${name.replace(/^protocols.*/, "protocol")}`;
  const options = { ...toBatchOptions(flags), ...validated(EvalChoices, { ...flags, protocols }, flagOf) };
  if (plot !== undefined) await checkPlotPath(plot);

  await withSession(flags, async (session) => {
    const { engine, screen, signal } = session;
    const sheet = await openSheet(file, session);
    const evaluation = await evaluateSheet(engine, sheet, { ...options, signal, onProgress: showProgress(screen) });
    const { questions, leftOut } = evaluation;
    const failures = questions.flatMap(({ row, protocols }) =>
      Object.values(protocols).flatMap(({ error }) => (error ? { row, line: null, error } : [])),
    );
    for (const row of [...leftOut.filter(({ status }) => status === "invalid"), ...failures]) reportRow(screen, row);

    if (flags.json) printJson(evaluation);
    else if (questions.length > 0) process.stdout.write(renderEvaluation(evaluation, reportStyle()));
    if (plot !== undefined && questions.length > 0)
      await writeFile(plot, (await import("../eval/report/plot.tsx")).plotEvaluation(evaluation));
    failIfMissing(leftOut, leftOut.length + questions.length);
    if (failures.length === questions.length * evaluation.protocols.length)
      throw new RunError(`Every debate failed. ${failures[0]?.error}`);
  });
}
