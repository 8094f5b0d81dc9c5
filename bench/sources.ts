// Times the --sources index on generated documents, each made of 30 paragraphs drawn from a real corpus.
// Usage: npx tsx bench/sources.ts FM2_FOLDER [DOCUMENTS], where the folder holds questions.jsonl and corpus/.
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEvidence } from "../src/evidence/open.ts";

const [folder, count = "10000"] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds questions.jsonl and corpus/.");

const paragraphs = readdirSync(join(folder, "corpus"))
  .flatMap((name) => readFileSync(join(folder, "corpus", name), "utf8").split("\n\n"))
  .filter((paragraph) => !paragraph.startsWith("#"));
const questions: string[] = readFileSync(join(folder, "questions.jsonl"), "utf8")
  .split("\n", 200)
  .map((line) => JSON.parse(line).question);

let seed = 1;
function draw(): string {
  seed = (seed * 48271) % 2147483647;
  return paragraphs[seed % paragraphs.length] ?? "";
}

const root = mkdtempSync(join(tmpdir(), "colosseum-bench-"));
let bytes = 0;
for (let index = 0; index < Number(count); index++) {
  const shelf = join(root, "documents", String(index % 100));
  const text = [`# ${draw().split(" ", 5).join(" ")}`, ...Array.from({ length: 30 }, draw)].join("\n\n");
  mkdirSync(shelf, { recursive: true });
  writeFileSync(join(shelf, `${index}.md`), text);
  bytes += Buffer.byteLength(text);
}

async function timed<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    `${label}: ${Math.round(performance.now() - start)} ms (${Math.round((user + system) / 1000)} ms of CPU)`,
  );
  return result;
}

const open = () =>
  openEvidence({
    sources: ["documents"],
    attachments: [],
    services: [],
    web: { env: {}, baseUrls: {}, privateOrigins: [], reliability: {} },
    home: join(root, "home"),
    cwd: root,
    notify: console.error,
  });

console.log(`${count} documents, ${Math.round(bytes / 1e6)} MB`);
await (await timed("Indexed", open)).close();
await (await timed("Reopened", open)).close();
appendFileSync(join(root, "documents", "0", "0.md"), "\n\nOne more line.");
const evidence = await timed("Reopened after a change", open);

const times: number[] = [];
await timed(`${questions.length} searches`, async () => {
  for (const text of questions) {
    const start = performance.now();
    await evidence.search({ text, outward: "", topics: [], lang: "en", limit: 10 }, new AbortController().signal);
    times.push(performance.now() - start);
  }
});
const percentile = (share: number) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]?.toFixed(1);
console.log(`One search: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`);

const cache = join(root, "home", "cache", "sources");
const size = readdirSync(cache).reduce((total, name) => total + statSync(join(cache, name)).size, 0);
console.log(`Index: ${Math.round(size / 1e6)} MB. Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1e3)} MB`);
await evidence.close();
rmSync(root, { recursive: true });
