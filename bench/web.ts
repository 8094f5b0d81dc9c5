// Times the web page in Chromium, with scripted models: npm run build && npx tsx bench/web.ts
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { changelog, QUESTION, SAMPLES } from "../test/support/debates.ts";
import { openArena } from "../test/web/arena.ts";
import { launchChromium } from "../test/web/browser.ts";

const DEBATES = 4;
const MODEL_MS = 400;

/**
 * Runs in the page. For each event that always changes it, notes the time from the journal's stamp, which is set
 * before the event is stored, to the end of the first frame that begins after the change.
 */
const STOPWATCH = `
  const shown = ["called", "revealed", "round-opened", "attacked", "defended", "round-closed", "finished"];
  const waiting = [];
  window.delays = [];
  window.arrivals = [];
  window.EventSource = class extends EventSource {
    constructor(url) {
      super(url);
      const asked = Date.now();
      this.addEventListener("message", ({ data }) => {
        const { at, event } = JSON.parse(data);
        if (!shown.includes(event.type) || Date.parse(at) <= asked) return;
        waiting.push(Date.parse(at));
        arrivals.push(Date.now() - Date.parse(at));
      });
    }
  };
  new MutationObserver(() => {
    const drawn = waiting.splice(0);
    requestAnimationFrame(() => setTimeout(() => delays.push(...drawn.map((at) => Date.now() - at))));
  }).observe(document, { subtree: true, childList: true, characterData: true });
`;

const assets = new URL("../dist/web/assets/", import.meta.url);
for (const name of readdirSync(assets).filter((file) => /\.(js|css)$/.test(file)))
  console.log(`${name}: ${(gzipSync(readFileSync(new URL(name, assets))).length / 1000).toFixed(1)} KB gzipped`);

type Arena = Awaited<ReturnType<typeof openArena>>;
const post = (request: object) => (arena: Arena) =>
  fetch(`${arena.url}/api/runs`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
const CASES = [
  ["in the server", SAMPLES.deadlocked, post({ question: QUESTION })],
  ["from the command line", SAMPLES.deadlocked, (arena: Arena) => arena.command(QUESTION)],
  ["with 60 findings", SAMPLES.list, post({ question: SAMPLES.list.question, attachments: [changelog(60)] })],
] as const;

async function runningId(arena: Arena): Promise<string> {
  for (let tries = 0; tries < 400; tries++) {
    const [run] = await (await fetch(`${arena.url}/api/runs?limit=1`)).json();
    if (run?.status === "running") return run.id;
    await setTimeout(50);
  }
  throw new Error("The debate did not start.");
}

function spread(times: number[]): string {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];
  return `median ${at(0.5)} ms, p95 ${at(0.95)} ms, worst ${at(1)} ms`;
}

const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.addInitScript(STOPWATCH);
  for (const [where, sample, start] of CASES) {
    const arena = await openArena({ ...sample, server: { delayMs: () => MODEL_MS } });
    const delays: number[] = [];
    const arrivals: number[] = [];
    try {
      for (let debate = 0; debate < DEBATES; debate++) {
        const started = start(arena);
        await page.goto(`${arena.url}/runs/${await runningId(arena)}`);
        await page.waitForSelector(".verdict");
        await Promise.all([started, setTimeout(300)]);
        delays.push(...(await page.evaluate<number[]>("delays")));
        arrivals.push(...(await page.evaluate<number[]>("arrivals")));
      }
    } finally {
      await arena.close();
    }
    console.log(`Debates ${where}, ${delays.length} events`);
    console.log(`  to the browser: ${spread(arrivals)}\n  to the screen:  ${spread(delays)}`);
  }
} finally {
  await browser.close();
}
