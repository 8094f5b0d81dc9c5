import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { debate, RunError } from "../../src/index.ts";
import { hashOf } from "../../src/record/hash.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { PAGES, QUESTION, SAMPLES, seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { mockWeb } from "./mock-web.ts";

const FAILING_SHARE = 0.3;
const RUNS_AT_ONCE = 32;
const HUNG_AFTER_MS = 120_000;

const DEBATES = [
  SAMPLES.easy,
  SAMPLES.contested,
  SAMPLES.deadlocked,
  { scripts: { alpha: seat("yes"), beta: seat("no") } },
  { scripts: { alpha: seat("yes") } },
  SAMPLES.panel,
];

const json = (response, status, body, headers = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
const saying = (content, finish_reason) => (response) =>
  json(response, 200, { choices: [{ message: { role: "assistant", content }, finish_reason }] });

const TRANSPORT_FAULTS = {
  429: (response) => json(response, 429, { error: { message: "Slow down." } }, { "retry-after-ms": "20" }),
  500: (response) => json(response, 500, { error: { message: "Something broke." } }),
  hang: () => {},
  reset: (response) => response.destroy(),
};
const FAULTS = {
  model: {
    ...TRANSPORT_FAULTS,
    "cut off": saying('{"claims": [{"text": "The bridge', "length"),
    junk: saying("I'm sorry, but I can't help with that.", "stop"),
  },
  search: { ...TRANSPORT_FAULTS, junk: (response) => response.end("<html>Please wait</html>") },
  page: { ...TRANSPORT_FAULTS, 404: (response) => response.writeHead(404).end() },
};

async function outcomeOf(run) {
  const entries = [];
  try {
    for await (const entry of run) entries.push(entry);
    const file = JSON.parse(JSON.stringify(toPortable(entries)));
    const [problem] = (await verifyRun(fromPortable(file, "The run"))).problems;
    if (problem) return { ending: "does not verify", cause: `${problem.place}: ${problem.fault}` };
    return { ending: "verdict", verdict: await run };
  } catch (error) {
    // The engine wraps whatever a protocol throws, so it is the cause that tells a failure from a bug.
    return { ending: error.cause instanceof RunError ? "failed" : "crashed", cause: error.message };
  }
}

async function faultyRun(seed) {
  const { scripts, pages = PAGES.yes, question = QUESTION, protocol } = DEBATES[seed % DEBATES.length];
  const seen = [];
  const faults = [];
  /** A request's fate follows from the seed, what it is, and how many like it came before. */
  function mayFail(kind, name, response) {
    seen.push(name);
    const roll = Number.parseInt(hashOf([seed, name, seen.filter((other) => other === name).length]).slice(0, 8), 16);
    if (roll / 2 ** 32 >= FAILING_SHARE) return false;
    const ways = Object.entries(FAULTS[kind]);
    const [way, fail] = ways[roll % ways.length];
    faults.push(`${kind} ${way}`);
    fail(response);
    return true;
  }

  const server = await modelServer(scripts, {
    intercept: async ({ model, role }, response) => mayFail("model", `${model} ${role}`, response),
  });
  const web = await mockWeb(pages, ({ pathname }, response) => {
    return pathname !== "/robots.txt" && mayFail(pathname === "/search" ? "search" : "page", pathname, response);
  });
  const home = mkdtempSync(join(tmpdir(), "colosseum-faults-"));
  writeFileSync(join(home, "config.json"), JSON.stringify({ ...web.config, callTimeout: "1s", pageTimeout: "1s" }));
  const run = debate(question, { models: server.models, baseUrl: server.baseUrl, protocol, seed, home, env: {} });
  const hung = sleep(HUNG_AFTER_MS, { ending: "hung", cause: "It never ended." }, { ref: false });
  try {
    return { seed, faults, ...(await Promise.race([outcomeOf(run), hung])), requests: seen.length };
  } finally {
    run.abort();
    await Promise.all([server.close(), web.close()]);
    rmSync(home, { recursive: true, force: true });
  }
}

/** Plays the seeds from 0, each against models, a search service and pages that fail at random. */
export function faultyRuns(count) {
  const queue = new PQueue({ concurrency: RUNS_AT_ONCE });
  return queue.addAll(Array.from({ length: count }, (_, seed) => () => faultyRun(seed)));
}
