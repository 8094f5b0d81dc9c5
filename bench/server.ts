// Loads the HTTP server with scripted models: npm run build && npx tsx bench/server.ts FOLDER [DEBATES]
import { isDeepStrictEqual } from "node:util";
import { openStore } from "../src/store/open.ts";
import { clientOf, eventsOf } from "../test/server/client.ts";
import { QUESTION, seat } from "../test/support/debates.ts";
import { modelServer } from "../test/support/model-server.ts";
import { check, NOTES, quantile, scratchEnvironment, startDaemon } from "./daemons.ts";

const [folder, size = "100"] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npx tsx bench/server.ts FOLDER [DEBATES]");
const DEBATES = Number(size);
const STORED_RUNS = 10_000;
const LATENCY_MS = 500;

const env = scratchEnvironment(folder);
const store = await openStore({ home: env.COLOSSEUM_HOME });

async function fillHistory(): Promise<void> {
  const answer = "The studies disagree, and most rest on what people say of themselves. ".repeat(4);
  const ending = { status: "finished", outcome: "consensus", confidence: "LOW", answer, costUsd: 0.02 } as const;
  for (let index = 0; index < STORED_RUNS; index++) {
    const question = `Does remote work raise the output of a software team? case${index}`;
    const createdAt = new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString();
    await store.create({ id: `run${index}`, question, protocol: "colosseum", createdAt }, [], ending);
  }
}

async function timeHistory(name: string, query: string, expected: number): Promise<void> {
  const samples = [];
  let isRight = true;
  while (samples.length < 30) {
    const start = performance.now();
    isRight &&= (await api.get(`/api/runs?${query}`)).body.length === expected;
    samples.push(performance.now() - start);
  }
  const worst = quantile(samples, 1);
  check(isRight && worst <= 100, `history, ${name}: median ${quantile(samples, 0.5)} ms, worst ${worst} ms, of 30`);
}

// No model answers until every debate has its watcher, so that all are truly under way at once.
let openGate = () => {};
const gate = new Promise<void>((resolve) => {
  openGate = resolve;
});
const models = await modelServer(
  { alpha: seat("yes"), beta: seat("yes"), gamma: seat("no") },
  { delayMs: () => LATENCY_MS, intercept: () => gate.then(() => false) },
);

async function watchDebates(): Promise<void> {
  const ids: string[] = await Promise.all(
    Array.from({ length: DEBATES }, (_, seed) => api.start({ question: QUESTION, attachments: [NOTES], seed })),
  );
  const streams = await Promise.all(ids.map((id) => fetch(`${api.url}/api/runs/${id}/events`)));
  const start = Date.now();
  openGate();
  const delays: number[] = [];
  const seen = await Promise.all(
    streams.map(async (stream) => {
      const events = [];
      for await (const { event, data } of eventsOf(stream)) {
        if (!event && Date.parse(data.at) >= start) delays.push(Date.now() - Date.parse(data.at));
        events.push(data);
      }
      return events;
    }),
  );
  const seconds = ((Date.now() - start) / 1000).toFixed(1);
  let whole = 0;
  for (const [index, id] of ids.entries()) {
    const run = await store.find(id);
    if (run.status === "finished" && isDeepStrictEqual(seen[index], [...(await store.rows(id)), run])) whole++;
  }
  check(whole === DEBATES, `${whole} of ${DEBATES} watchers saw exactly the stored journal of a finished debate`);
  console.log(
    `     ${seen.flat().length} events in ${seconds} s, with models that take ${LATENCY_MS} ms; from event to watcher:`,
    `median ${quantile(delays, 0.5)} ms, 99th percentile ${quantile(delays, 0.99)} ms`,
  );
}

await fillHistory();
const flags = [...models.models.flatMap((model) => ["-m", model]), "--base-url", models.baseUrl, "--search", "none"];
const server = await startDaemon(["serve", "--port", "0", ...flags], env, "stdout");
const api = clientOf(server.line);
await api.get("/api/setup");
await timeHistory(`first page of ${STORED_RUNS}`, "", 50);
await timeHistory("a page near the end", "before=run100", 50);
await timeHistory("a search that reads every run", "search=remote+case9999", 1);
await watchDebates();
await Promise.all([server.stop("SIGTERM"), models.close(), store.close()]);
