// How often a search of Fool Me Twice (Eisenschlos et al. 2021) returns a sentence that decides the claim.
// Usage: npx tsx bench/retrieval.ts FM2_FOLDER [SCORES_FILE [held-out]], where the folder holds questions.jsonl and corpus/.
// With a file, the search is by meaning, and the model's scores are kept there for the next time.
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reranker } from "../src/evidence/evidence.ts";
import { openEvidence } from "../src/evidence/open.ts";
import { openReranker } from "../src/models/encoder/encoders.ts";
import { hashOf } from "../src/record/hash.ts";
import { loadSettings } from "../src/run/settings.ts";

const [folder, scoresFile, onlyHeldOut] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds questions.jsonl and corpus/.");

const claims: { question: string; gold: string[] }[] = readFileSync(join(folder, "questions.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

async function remembering(file: string): Promise<Reranker> {
  const model = await openReranker(await loadSettings({ notify: console.error }));
  const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
  const known = new Map<string, number>(lines.map((line) => JSON.parse(line)));
  async function scoreOne(query: string, passage: string): Promise<number> {
    const key = hashOf([query, passage]);
    if (!known.has(key)) {
      known.set(key, (await model.score(query, [passage]))[0] ?? 0);
      appendFileSync(file, `${JSON.stringify([key, known.get(key)])}\n`);
    }
    return known.get(key) ?? 0;
  }
  return { isStored: () => true, score: (query, passages) => Promise.all(passages.map((one) => scoreOne(query, one))) };
}

const home = mkdtempSync(join(tmpdir(), "colosseum-bench-"));
const evidence = await openEvidence({
  sources: ["corpus"],
  attachments: [],
  services: [],
  web: { env: {}, baseUrls: {}, privateOrigins: [], reliability: {} },
  home,
  reranker: scoresFile ? await remembering(scoresFile) : undefined,
  cwd: folder,
  notify: console.error,
});
const plain = (text: string) => text.normalize().replace(/\s+/g, " ").trim();

async function measure(part: typeof claims, limit: number) {
  let [found, characters] = [0, 0];
  for (const { question, gold } of part) {
    const query = { text: question, outward: "", topics: [], lang: "en", limit };
    const { excerpts } = await evidence.search(query, new AbortController().signal);
    // The whole sentence must stand in one excerpt.
    if (excerpts.some(({ text }) => gold.some((sentence) => plain(text).includes(plain(sentence))))) found++;
    for (const { text } of excerpts) characters += text.length;
  }
  return {
    claims: part.length,
    "gold found, %": Number(((100 * found) / part.length).toFixed(1)),
    "mean characters": Math.round(characters / part.length),
  };
}

const rows: Record<string, object> = {};
for (const [half, name] of ["tuning half", "held-out half"].entries()) {
  if (onlyHeldOut && half === 0) continue;
  const part = claims.filter((_, index) => index % 2 === half);
  for (const limit of [5, 10, 20]) rows[`${name}, top ${limit}`] = await measure(part, limit);
}
console.table(rows);
await evidence.close();
rmSync(home, { recursive: true });
