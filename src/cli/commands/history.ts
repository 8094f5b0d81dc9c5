import type { Command } from "commander";
import { PROFILES, type ProtocolName } from "../../protocols/registry.ts";
import { inert } from "../../report/inert.ts";
import { cut } from "../../report/wrap.ts";
import type { Engine } from "../../run/engine.ts";
import { wholeNumber } from "../flags.ts";
import { printJson, reportStyle } from "../screen.ts";
import { withSession } from "../session.ts";

type Summary = Awaited<ReturnType<Engine["store"]["find"]>>;

function describe({ id, protocol, createdAt, status, confidence, outcome, question }: Summary, width: number): string {
  // Swedish dates read year first, in local time.
  const when = new Date(createdAt).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  const isUnchecked = PROFILES[protocol as ProtocolName]?.searches === false;
  const ending = isUnchecked ? "no source checked" : `${(confidence ?? "").padEnd(6)} ${outcome ?? ""}`;
  const result = status === "finished" ? ending : status;
  const start = inert(`${id}  ${when}  ${result.padEnd(18)}  `);
  const [first = [], more] = cut([{ text: inert(question), style: "plain" }], Math.max(20, width - start.length - 1));
  return `${start}${first.map(({ text }) => text).join("")}${more ? "…" : ""}\n`;
}

export function registerHistory(program: Command): void {
  program
    .command("list")
    .description("list stored runs, newest first")
    .argument("[words...]", "only runs whose question or answer has these")
    .option("--limit <count>", "the most to list", wholeNumber("--limit", 1, 1e9), 50)
    .option("--json", "print a JSON array")
    .action((words: string[], { limit, json }: { limit: number; json?: boolean }) =>
      withSession({}, async ({ engine, screen }) => {
        const runs = await engine.store.list({ search: words.join(" "), limit });
        if (json) return printJson(runs);
        process.stdout.write(runs.map((run) => describe(run, reportStyle().width)).join(""));
        if (runs.length === 0)
          screen.notify(
            words.length > 0 ? "No run has those words." : 'No runs yet. Start one: colosseum "your question"',
          );
        else if (runs.length === limit) screen.notify(`These are the newest ${limit}; --limit shows more.`);
      }),
    );

  program
    .command("delete")
    .description("delete a run for good")
    .argument("<id>")
    .action((prefix: string) =>
      withSession({}, async ({ engine, screen }) => {
        const { id } = await engine.store.find(prefix);
        await engine.delete(id);
        screen.notify(`Deleted ${id}.`);
      }),
    );
}
