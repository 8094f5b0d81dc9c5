// The share of a list's items that one query returns, with no model, from the changelogs of Flask and Werkzeug.
// Usage: npx tsx bench/reading.ts FOLDER, where the folder holds questions.jsonl and corpus/.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEvidence } from "../src/evidence/open.ts";

const PADDED_CHARACTERS = 10_000_000;

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder that holds questions.jsonl and corpus/.");
const questions: { kind: string; question: string; items: string[] }[] = readFileSync(
  join(folder, "questions.jsonl"),
  "utf8",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const cwd = mkdtempSync(join(tmpdir(), "colosseum-bench-"));
mkdirSync(join(cwd, "corpus"));
mkdirSync(join(cwd, "padding"));
const names = readdirSync(join(folder, "corpus"));
for (const name of names) cpSync(join(folder, "corpus", name), join(cwd, "corpus", name));

// The padding is as misleading as can be: changelogs of other projects, with the same versions and the same words.
for (let [index, size] = [0, 0]; size < PADDED_CHARACTERS; index++) {
  const project = `Lib${index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)))}`;
  const text = readFileSync(join(cwd, "corpus", names[index % names.length] ?? ""), "utf8")
    .replace(/flask|werkzeug/gi, project)
    .replace(/^(\s*- +)(.*)/gm, (_, bullet, words) => `${bullet}${project} ${words.split(" ").reverse().join(" ")}`);
  writeFileSync(join(cwd, "padding", `${project}-CHANGES.rst`), text);
  size += text.length;
}

const plain = (text: string) => text.replace(/^(?:## .*\n\n)+/, "").replace(/\s+/g, " ");
const web = { env: {}, baseUrls: {}, privateOrigins: [], reliability: {} };
const rows: Record<string, Record<string, string | number>> = {};
for (const sources of [["corpus"], ["corpus", "padding"]]) {
  const evidence = await openEvidence({ sources, attachments: [], services: [], web, home: cwd, cwd, notify() {} });
  for (const read of [100_000, 40_000, 12_000]) {
    const row: (typeof rows)[string] = {};
    const started = process.cpuUsage();
    for (const kind of ["one list", "scattered"]) {
      let [found, all] = [0, 0];
      for (const { question, items } of questions.filter((one) => one.kind === kind)) {
        const query = { text: question, outward: "", topics: [], lang: "en", limit: 0, read };
        const { excerpts } = await evidence.search(query, new AbortController().signal);
        // An item counts only in its own changelog, and whole: a long one is several passages in a row.
        const own = excerpts.filter(({ origin }) =>
          question.includes(/(\w+)-CHANGES/.exec(origin.location)?.[1] ?? "?"),
        );
        const text = own.map(({ text }) => plain(text)).join(" ");
        found += items.filter((item) => text.includes(plain(item))).length;
        all += items.length;
      }
      row[kind] = `${found} of ${all} (${((100 * found) / all).toFixed(1)}%)`;
    }
    row["CPU ms a query"] = Math.round(process.cpuUsage(started).user / 1000 / questions.length);
    rows[`${sources.join(" and ")}, ${read} characters`] = row;
  }
  await evidence.close();
}
console.table(rows);
rmSync(cwd, { recursive: true });
