// Scores `check` on Check-COVID (Wang et al. 2023), whose labels hold against each claim's own abstract.
// Usage: npx tsx bench/check.ts FOLDER [N] [-m MODEL]... [--evidence abstract|corpus] [--seed S]
//        npx tsx bench/check.ts FOLDER --pages 10,50,150     (time and memory by the document's length)
// The folder holds claims.jsonl and corpus/. With no model, a scripted one that reads literally stands in: that
// proves the method, and its score means nothing; unless --clerk names a real clerk, which then gets each claim as written.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { toNumber, toOptions, withModelFlags } from "../src/cli/flags.ts";
import { rate } from "../src/eval/intervals.ts";
import type { CheckedClaim, CheckReport } from "../src/protocols/check/result-schema.ts";
import { checkDocument } from "../src/protocols/check/start/start.ts";
import { ClaimStatus } from "../src/record/check-setup.ts";
import { messageOf } from "../src/record/errors.ts";
import { shuffled } from "../src/referee/shuffle.ts";
import { Engine } from "../src/run/engine.ts";
import type { Script } from "../src/testing/script.ts";
import { scriptedModel } from "../src/testing/scripted.ts";
import { checkerScript } from "../src/testing/scripted-check.ts";
import { openAsker } from "./asker.ts";
import { halfOf, rowsOf } from "./recording.ts";

type Row = { id: string; claim: string; label: string; abstract: string };

const LABELS = ["supported", "refuted", "unverified"];
const MARKS = [...LABELS, "disputed", "not checked", "no claim", "failed"];
const PAGE_CHARACTERS = 3000;
const AS_WRITTEN: Script = {
  replies: {
    claims: ({ data }) => ({ claims: data.items?.map(({ id, text }) => ({ sentence: id, text, topic: "" })) }),
  },
};

const command = withModelFlags(new Command("check").argument("<folder>").argument("[n]", "claims", toNumber, 100))
  .addOption(new Option("--evidence <kind>").choices(["abstract", "corpus"]).default("abstract"))
  .addOption(new Option("--half <half>").choices(["reporting", "tuning"]).default("reporting"))
  .option("--record <file>", "keeps the clerk's readings for the next run")
  .option("--seed <number>", "picks the sample", toNumber, 1)
  .option("--max-cost <usd>", "for each document", toNumber)
  .option("--max-time <duration>", "for each document")
  .option("--pages <counts>", "time documents of these lengths instead")
  .parse();
const [folder, size] = command.processedArgs as [string, number];
const flags = command.opts();
const isScripted = !flags.model && !flags.lineup;
const clerk = flags.clerk && (await openAsker(flags.clerk, flags.baseUrl, flags.record));
const options = {
  ...toOptions(flags),
  ...(clerk && { clerk: clerk.model }),
  ...(isScripted && {
    models: [scriptedModel("literal", { ...checkerScript(clerk ? AS_WRITTEN : {}), small: Boolean(clerk) })],
  }),
};
const engine = await Engine.open({ keep: false, cwd: folder, notify: console.error });
const check = (text: string, source: string) =>
  checkDocument(engine, { name: "claims", text }, { ...options, sources: [source], fresh: true });

function withInterval(hits: number, total: number): string {
  const { low, high } = rate(hits, total);
  const percent = (value: number) => (100 * value).toFixed(1);
  return `${hits}/${total} = ${percent(hits / total)}% (95% Wilson interval ${percent(low)}–${percent(high)}%)`;
}

/** A row that was split into several claims gets the worst of their marks. */
const markOf = (claims: CheckedClaim[]) =>
  ClaimStatus.options.find((status) => claims.some((claim) => claim.status === status)) ?? "no claim";

/** The set also holds many an undecided claim, word for word and on the same abstract, as supported or refuted. */
function labelledBothWays(rows: Row[]): Set<string> {
  const keyOf = ({ claim, abstract }: Row) => `${abstract} ${claim.toLowerCase().match(/\w+/g)}`;
  const decided = new Set(rows.filter(({ label }) => label !== "unverified").map(keyOf));
  return new Set(rows.filter((row) => row.label === "unverified" && decided.has(keyOf(row))).map(({ id }) => id));
}

async function score(): Promise<void> {
  const all = halfOf<Row>(join(folder, "claims.jsonl"), flags.half);
  const sample = shuffled(all, flags.seed, ({ id }) => id).slice(0, size);
  // Against the corpus the claims make one document, a paragraph each; against its own abstract each is a document.
  const documents = flags.evidence === "corpus" ? [sample] : sample.map((row) => [row]);
  const results: { id: string; label: string; mark: string }[] = [];
  const reports: CheckReport[] = [];
  for (const rows of documents) {
    const text = rows.map(({ claim }) => claim.replace(/\s+/g, " ").trim()).join("\n\n");
    const source = flags.evidence === "corpus" ? "corpus" : `corpus/${rows[0]?.abstract}.md`;
    const report = await check(text, source).catch((error) => void console.error(messageOf(error)));
    if (report) reports.push(report);
    for (const [index, { id, label }] of rows.entries()) {
      const line = 2 * index + 1;
      const isUnread = report?.unread.some((place) => place.line <= line && line <= place.lastLine);
      const claims = report?.claims.filter((claim) => claim.line === line);
      const mark = !claims ? "failed" : isUnread ? "not checked" : markOf(claims);
      results.push({ id, label, mark });
      console.error(`${results.length}/${sample.length} ${id}: ${label}, marked ${mark}`);
    }
  }

  const count = (test: (result: (typeof results)[number]) => boolean) => results.filter(test).length;
  const sum = (of: (report: CheckReport) => number) => reports.reduce((total, report) => total + of(report), 0);
  console.log(`${reports[0]?.models.join(", ")}; evidence: ${flags.evidence}; seed ${flags.seed}`);
  console.log(
    `Accuracy: ${withInterval(
      count(({ label, mark }) => label === mark),
      results.length,
    )}`,
  );
  const twoWays = labelledBothWays(rowsOf(join(folder, "claims.jsonl")));
  const plain = results.filter(({ id }) => !twoWays.has(id));
  const right = plain.filter(({ label, mark }) => label === mark).length;
  console.log(`Without the undecided claims that the set also decides: ${withInterval(right, plain.length)}`);
  const untrue = count(({ label }) => label !== "supported");
  const passed = count(({ label, mark }) => label !== "supported" && mark === "supported");
  if (untrue > 0) console.log(`Wrongly marked supported: ${withInterval(passed, untrue)}`);
  const decided = count(({ label }) => label !== "unverified");
  const turned = count(({ label, mark }) => [label, mark].sort().join() === "refuted,supported");
  console.log(`On the wrong side, of those that the abstract decides: ${withInterval(turned, decided)}`);
  console.log(`A clerk passed its test in ${sum(({ clerk }) => Number(clerk !== null))} of ${documents.length} runs.`);
  const tokens = sum(({ usage }) => usage.inputTokens + usage.outputTokens);
  console.log(`${sum(({ usage }) => usage.calls)} calls, ${tokens} tokens, ${sum((run) => run.elapsedMs) / 1000} s`);
  const rowOf = (label: string) =>
    Object.fromEntries(MARKS.map((mark) => [mark, count((result) => result.label === label && result.mark === mark)]));
  console.table(Object.fromEntries(LABELS.map((label) => [`labelled ${label}`, rowOf(label)])));
}

/** Documents made of the abstracts themselves, so that nearly every sentence is a claim. */
async function time(lengths: number[]): Promise<void> {
  const corpus = join(folder, "corpus");
  const text = readdirSync(corpus)
    .map((name) => readFileSync(join(corpus, name), "utf8"))
    .join("\n");
  for (const pages of lengths) {
    const document = text.slice(0, pages * PAGE_CHARACTERS);
    const before = process.cpuUsage();
    const { claims, usage, elapsedMs } = await check(document, "corpus");
    const cpu = process.cpuUsage(before);
    console.log(
      `${Math.round(document.length / PAGE_CHARACTERS)} pages: ${claims.length} claims, ${usage.calls} calls,`,
      `${usage.inputTokens} prompt tokens, ${elapsedMs / 1000} s (CPU ${((cpu.user + cpu.system) / 1e6).toFixed(1)} s),`,
      `peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
    );
  }
}

await (flags.pages ? time(flags.pages.split(",").map(Number)) : score()).finally(() => engine.close());
