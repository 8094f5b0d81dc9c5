// Times the web page in Chromium, with scripted models: npm run build && npx tsx bench/web.ts
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { QUESTION, SAMPLES } from "../test/support/debates.ts";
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

const arena = await openArena({ ...SAMPLES.deadlocked, server: { delayMs: () => MODEL_MS } });
const browser = await launchChromium();
const starters = {
  "in the server": () =>
    fetch(`${arena.url}/api/runs`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ question: QUESTION }),
    }),
  "from the command line": () => arena.command(QUESTION),
};

async function runningId(): Promise<string> {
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

try {
  const page = await browser.newPage();
  await page.addInitScript(STOPWATCH);
  for (const [where, start] of Object.entries(starters)) {
    const delays: number[] = [];
    const arrivals: number[] = [];
    for (let debate = 0; debate < DEBATES; debate++) {
      const started = start();
      await page.goto(`${arena.url}/runs/${await runningId()}`);
      await page.waitForSelector(".verdict");
      await Promise.all([started, setTimeout(300)]);
      delays.push(...(await page.evaluate<number[]>("delays")));
      arrivals.push(...(await page.evaluate<number[]>("arrivals")));
    }
    console.log(`Debates ${where}, ${delays.length} events`);
    console.log(`  to the browser: ${spread(arrivals)}\n  to the screen:  ${spread(delays)}`);
  }
} finally {
  await browser.close();
  await arena.close();
}
