// Scores the page reader by the 4-gram shingle method of Zyte's article extraction benchmark.
// Usage: npm run build && npx tsx bench/pages.ts FOLDER [--each]
// FOLDER holds gold.jsonl, with lines of { file, url, text }, and the gzipped pages that it names.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseBytes } from "../src/evidence/parse/parse.ts";

interface Score {
  precision: number | null;
  recall: number | null;
}

function shingles(text: string): Map<string, number> {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map<string, number>();
  for (let i = 0; words.length > 0 && i < Math.max(1, words.length - 3); i++) {
    const shingle = words.slice(i, i + 4).join(" ");
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

function score(gold: string, found: string): Score {
  const [wanted, got] = [shingles(gold), shingles(found)];
  const shared = sum([...got].map(([shingle, count]) => Math.min(count, wanted.get(shingle) ?? 0)));
  return {
    precision: got.size ? shared / sum(got.values()) : null,
    recall: wanted.size ? shared / sum(wanted.values()) : null,
  };
}

/** Every page weighs the same, and F1 comes from the mean precision and the mean recall. */
function summary(scores: Score[]): string {
  const mean = (key: keyof Score) => {
    const values = scores.flatMap((each) => each[key] ?? []);
    return sum(values) / values.length;
  };
  const [precision, recall] = [mean("precision"), mean("recall")];
  const f1 = (2 * precision * recall) / (precision + recall);
  return `F1 ${f1.toFixed(3)}  precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}`;
}

const [folder, flag] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds gold.jsonl.");
const halves: [Score[], Score[]] = [[], []];
const times: number[] = [];
let dated = 0;
for (const [i, line] of readFileSync(join(folder, "gold.jsonl"), "utf8").trim().split("\n").entries()) {
  const gold: { file: string; url: string; text: string } = JSON.parse(line);
  const bytes = gunzipSync(readFileSync(join(folder, gold.file)));
  const start = performance.now();
  // The benchmark saved every page as UTF-8, whatever the page declares.
  const page = await parseBytes(bytes, "html", { url: gold.url, contentType: "text/html; charset=utf-8" });
  times.push(performance.now() - start);
  if (page.date) dated++;
  const result = score(gold.text, page.text);
  halves[i % 2]?.push(result);
  if (flag === "--each" && i % 2 === 0) console.log(`${gold.file}  ${summary([result])}`);
}
for (const [name, scores] of Object.entries({ tuning: halves[0], "held out": halves[1], all: halves.flat() })) {
  console.log(`${name.padEnd(9)} ${scores.length} pages  ${summary(scores)}`);
}
times.sort((a, b) => a - b);
console.log(
  `${dated} dated; median ${times[times.length >> 1]?.toFixed(0)} ms, slowest ${times.at(-1)?.toFixed(0)} ms`,
);
