import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { Engine, RunError } from "../../src/index.ts";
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

/** Every third group of debates has one. It begins at a seeded call, and takes every model or only the host. */
const OUTAGES = {
  "no credit": (response) => json(response, 402, { error: { message: "The account is empty." } }),
  "key revoked": (response) => json(response, 401, { error: { message: "The key was revoked." } }),
  500: TRANSPORT_FAULTS[500],
  hang: TRANSPORT_FAULTS.hang,
  reset: TRANSPORT_FAULTS.reset,
};
const MOST_RESUMES = 3;
const rollOf = (...input) => Number.parseInt(hashOf(input).slice(0, 8), 16);

function outageOf(seed) {
  if (Math.floor(seed / DEBATES.length) % 3 !== 2) return null;
  const [way, fail] = Object.entries(OUTAGES)[rollOf(seed, "way") % 5];
  return { way, fail, fromCall: rollOf(seed, "start") % 16, isTotal: rollOf(seed, "scope") % 4 > 0, struck: 0 };
}

/** The last call for a job that went undone failed because the model was away. */
function hidesOutage(entries) {
  const events = entries.map(({ event }) => event);
  const sitting = events.slice(events.findLastIndex(({ type }) => type === "resumed") + 1);
  const isUndone = (code) => sitting.some(({ note }) => note?.code === code);
  const wasAway = (job) => sitting.findLast(({ type, key }) => type === "called" && job.test(key))?.outage;
  return (isUndone("no-clerk") && wasAway(/^clerk/)) || (isUndone("no-judge") && wasAway(/^jury\/(judge|re)|^summary/));
}

async function outcomeOf(run) {
  const entries = [];
  try {
    for await (const entry of run) entries.push(entry);
    const file = JSON.parse(JSON.stringify(toPortable(entries)));
    const [problem] = (await verifyRun(fromPortable(file, "The run"))).problems;
    if (problem) return { ending: "does not verify", cause: `${problem.place}: ${problem.fault}` };
    if (hidesOutage(entries)) return { ending: "hides an outage", cause: "It has no clerk or no judge." };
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
    const roll = rollOf(seed, name, seen.filter((other) => other === name).length);
    if (roll / 2 ** 32 >= FAILING_SHARE) return false;
    const ways = Object.entries(FAULTS[kind]);
    const [way, fail] = ways[roll % ways.length];
    faults.push(`${kind} ${way}`);
    fail(response);
    return true;
  }

  const outage = outageOf(seed);
  let isResumed = false;
  const server = await modelServer(scripts, {
    async intercept({ model, role }, response) {
      if (!outage || isResumed || server.calls.length <= outage.fromCall || !(outage.isTotal || model === "alpha"))
        return mayFail("model", `${model} ${role}`, response);
      outage.struck++;
      outage.fail(response);
      return true;
    },
  });
  const web = await mockWeb(pages, ({ pathname }, response) => {
    return pathname !== "/robots.txt" && mayFail(pathname === "/search" ? "search" : "page", pathname, response);
  });
  const home = mkdtempSync(join(tmpdir(), "colosseum-faults-"));
  writeFileSync(join(home, "config.json"), JSON.stringify({ ...web.config, callTimeout: "1s", pageTimeout: "1s" }));
  const engine = await Engine.open({ home, env: {} });
  async function playOut() {
    const run = engine.ask(question, { models: server.models, baseUrl: server.baseUrl, protocol, seed });
    let outcome = await outcomeOf(run);
    let resumes = 0;
    isResumed = true;
    for (; outcome.ending === "failed" && resumes < MOST_RESUMES; resumes++)
      outcome = await outcomeOf(engine.resume(await run.id));
    return { ...outcome, resumes };
  }
  const hung = sleep(HUNG_AFTER_MS, { ending: "hung", cause: "It never ended." }, { ref: false });
  try {
    const outcome = await Promise.race([playOut(), hung]);
    return { seed, faults, outage: outage?.struck ? outage : null, ...outcome, requests: seen.length };
  } finally {
    await engine.close();
    await Promise.all([server.close(), web.close()]);
    rmSync(home, { recursive: true, force: true });
  }
}

/** Plays the seeds from 0, each against models, a search service and pages that fail at random. A failed run is resumed. */
export function faultyRuns(count, concurrency = RUNS_AT_ONCE) {
  const queue = new PQueue({ concurrency });
  return queue.addAll(Array.from({ length: count }, (_, seed) => () => faultyRun(seed)));
}
