// What Anthropic's prompt cache saves, on a loopback server that caches as it documents.
// Usage: npx tsx bench/cache.ts
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { debate, type Model, type ModelRequest } from "../src/index.ts";
import { openModel } from "../src/models/open.ts";
import { scriptedReply } from "../src/testing/scripted.ts";
import { OFFLINE, QUESTION, SAMPLES } from "../test/support/debates.ts";
import { KEY, makers } from "../test/support/makers.ts";

/** Long enough for calls that run side by side to overlap, as real ones do. */
const REPLY_MS = 150;
const home = mkdtempSync(join(tmpdir(), "colosseum-cache-"));

async function anthropic() {
  const pending: { request: ModelRequest; script: object }[] = [];
  const server = await makers({
    async answer({ prompt }) {
      const [asked] = pending.splice(
        pending.findIndex(({ request }) => request.prompt === prompt),
        1,
      );
      await sleep(REPLY_MS);
      return scriptedReply(asked.script, asked.request);
    },
  });
  const settings = { env: { ANTHROPIC_API_KEY: KEY }, baseUrls: server.baseUrls, commands: {}, home };
  const claude = await openModel("anthropic", { ...settings, notify() {}, progress() {} });

  /** Each script is one seat, and all are the same Claude, as with one key. */
  async function play({ scripts, pages, ...options }, caches: boolean) {
    const models = Object.entries<object>(scripts).map(
      ([name, script]): Model => ({
        ...claude,
        id: `${claude.id} (${name})`,
        complete(request, signal, watch) {
          pending.push({ request, script });
          return claude.complete(caches ? request : { ...request, shared: 0 }, signal, watch);
        },
      }),
    );
    const { question = QUESTION } = options;
    const given = { models, search: async () => pages, seed: 1, maxCost: 20, keep: false, home, env: OFFLINE };
    return (await debate(question, { ...given, ...options })).usage;
  }
  return { server, play };
}

/** The sample's pages at the length of real ones: its sentence, then more on the same subject. */
const lengthened = (pages: { text: string }[], length: number) =>
  pages.map((page, site) => {
    const more = Array.from(
      { length },
      (_, at) =>
        `Survey ${site}-${at} of the Harwick bridge counted lorries, vans and cars at both ends, and noted the state of the deck, the piers and the approach roads.`,
    );
    return { ...page, text: [page.text, ...more].join("\n\n") };
  });
const plan = Array.from(
  { length: 200 },
  (_, at) => `Step ${at} of the plan moves depot ${at * 7} to the far bank, and sends its lorries over the bridge.`,
);
const contested = { ...SAMPLES.deadlocked, pages: lengthened(SAMPLES.deadlocked.pages, 30) };
const files = lengthened(SAMPLES.deadlocked.pages, 65).map(({ text }, at) => {
  const path = join(home, `${at}.md`);
  writeFileSync(path, text);
  return path;
});
const CASES = {
  "Contested, over five pages of 5,000 characters": contested,
  "Contested at high stakes, over five files of 10,000": { ...contested, pages: [], sources: files, stakes: "high" },
  "Contested, reviewing 20,000 characters": { ...contested, material: [{ name: "plan.md", text: plan.join("\n\n") }] },
};

console.log("| Debate | Calls | Input tokens | Without the cache | With it |\n|---|--:|--:|--:|--:|");
for (const [name, sample] of Object.entries(CASES)) {
  const { server, play } = await anthropic();
  const [plain, cached] = [await play(sample, false), await play(sample, true)];
  console.log(
    `| ${name} | ${plain.calls} | ${plain.inputTokens} | $${plain.costUsd?.toFixed(3)} | $${cached.costUsd?.toFixed(3)} |`,
  );
  await server.close();
}
rmSync(home, { recursive: true, force: true });
