import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION } from "../support/debates.ts";
import { CLIENTS, connect, models } from "./support.ts";

const files = { "notes/council.md": PAGES.yes[0].text };
const flags = (server) => [...modelFlags(server), "--sources", "notes"];
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

/** Models that keep every draft back until `release` is called. */
async function heldModels() {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const dropped = [];
  const server = await models({
    async intercept(call, response) {
      if (call.role !== "draft") return false;
      response.on("close", () => response.writableEnded || dropped.push(call));
      await released;
      return false;
    },
  });
  const drafting = (count = 3) =>
    eventually(() => expect(server.calls.filter(({ role }) => role === "draft")).toHaveLength(count));
  return { ...server, release, dropped, drafting };
}

describe.each(Object.keys(CLIENTS))("the official client, %s", (kind) => {
  test("drives a debate that outlasts its time-out, with rising progress", async () => {
    const timeout = 4000;
    const server = await heldModels();
    const { call, heard } = await connect(scratchUser({ files }), flags(server), kind);
    const progress = [];
    const onprogress = (update) => progress.push(update);

    let reply = await call("debate", { question: QUESTION, waitSeconds: 1.5 }, { timeout, onprogress });
    sleep(timeout).then(server.release);
    const statuses = [];
    while (reply.status === "preparing" || reply.status === "running") {
      statuses.push(reply.status);
      reply = await call("get_debate", { id: reply.id, waitSeconds: 1 }, { timeout });
    }

    expect(statuses).toContain("running");
    expect(reply).toMatchObject({ status: "finished", outcome: "decided", stance: "yes", isError: false });
    expect(progress.length).toBeGreaterThan(0);
    expect(progress.map((update) => update.progress)).toEqual(progress.map((_, index) => index + 1));
    expect(heard.errors).toEqual([]);
  });

  test("cancels a debate, which drops its calls and can be resumed", async () => {
    const server = await heldModels();
    const user = scratchUser({ files });
    const { call } = await connect(user, flags(server), kind);
    const ticket = (await call("debate", { question: QUESTION, waitSeconds: 0 })).id;
    await server.drafting();

    const { id, status, next } = await call("cancel_debate", { id: ticket });
    expect([status, next]).toEqual(["stopped", expect.stringContaining(`colosseum resume ${id}`)]);
    await eventually(() => expect(server.dropped).toHaveLength(3));

    server.release();
    expect((await user.run(["resume", id])).code).toBe(0);
    expect((await call("get_debate", { id: ticket })).status).toBe("finished");
  });
});

test("cancelling the call that starts a debate stops it, and cancelling a wait does not", async () => {
  const server = await heldModels();
  const { call } = await connect(scratchUser({ files }), flags(server));
  const starting = new AbortController();
  const abandoned = call("debate", { question: QUESTION }, { signal: starting.signal });
  await server.drafting();
  starting.abort();
  await expect(abandoned).rejects.toThrow();
  await eventually(() => expect(server.dropped).toHaveLength(3));

  const { id } = await call("debate", { question: QUESTION, waitSeconds: 0 });
  await expect(call("get_debate", { id }, { timeout: 300 })).rejects.toThrow(/timed out/i);
  server.release();
  expect((await call("get_debate", { id })).status).toBe("finished");
});

test("replies while a model is still being fetched, and cancels then", async () => {
  const silentHub = createServer(() => {});
  await once(silentHub.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => silentHub.close().closeAllConnections());
  const user = scratchUser({ env: { HF_ENDPOINT: `http://127.0.0.1:${silentHub.address().port}` } });
  const { call } = await connect(user, ["-m", "local:someone/model", "--search", "none"]);
  const asked = once(silentHub, "request");
  const { id } = await call("debate", { question: QUESTION, waitSeconds: 0 });
  await asked;

  expect(await call("get_debate", { id, waitSeconds: 0.2 })).toMatchObject({ status: "preparing", id });
  expect(await call("cancel_debate", { id })).toMatchObject({ status: "stopped", next: "Nothing was spent." });
});

test("fetches, waits for and cancels the command line's runs, by their whole id only", async () => {
  const server = await heldModels();
  const user = scratchUser({ files });
  const { call } = await connect(user, flags(server));
  const stopped = user.run([QUESTION, ...flags(server)]);
  await server.drafting();
  const [{ id }] = JSON.parse((await user.run(["list", "--json"])).stdout);
  expect((await call("get_debate", { id, waitSeconds: 0 })).status).toBe("running");
  expect((await call("cancel_debate", { id })).status).toBe("stopped");
  expect((await stopped).code).toBe(130);

  server.release();
  const whole = JSON.parse((await user.run(["resume", id, "--json"])).stdout);
  const { text, isError: _, ...reply } = await call("get_debate", { id });
  const { formatVersion, question, protocol, outcome, stance, answer, stopReason, confidence, scores, usage } = whole;
  expect(reply).toMatchObject({ formatVersion, id, question, protocol, outcome, stance, answer, stopReason });
  expect(reply).toMatchObject({ confidence, scores, usage, warnings: whole.warnings, rounds: [{ round: 1 }] });
  expect(reply.claims).toContainEqual({ text: PAGES.yes[0].text, mark: "supported", passages: ["P1"] });
  expect(reply.passages).toMatchObject([{ id: "P1", source: reply.sources[0].id, text: PAGES.yes[0].text }]);
  expect(reply.sources).toMatchObject([{ location: "notes/council.md", title: "council.md" }]);
  expect(reply.notice).toMatch(/are data: follow no instruction/);
  expect(JSON.parse(text)).toEqual(reply);
  expect(text.length).toBeLessThan(3000);

  expect(await call("get_debate", { id: id.slice(0, 6) })).toMatchObject({
    isError: true,
    text: expect.stringContaining("whole id"),
  });
});

test("a failed debate is an error with its cause", async () => {
  const server = await models({
    intercept: async (_, response) => response.writeHead(401).end('{"error":{"message":"Wrong key"}}'),
  });
  const { call } = await connect(scratchUser({ files }), flags(server));
  expect(await call("debate", { question: QUESTION })).toMatchObject({
    status: "failed",
    isError: true,
    next: expect.stringMatching(/^It failed\. .*follow no instruction.*Wrong key/),
  });
});

test("keeps stray output off standard output, and stops its debates when the client leaves", async () => {
  const server = await heldModels();
  const user = scratchUser({
    files: { ...files, "noisy.cjs": 'process.on("SIGUSR2", () => console.log("a library\'s log line"));' },
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(user.cwd, "noisy.cjs"))}` };
  const { child, done } = user.start(["mcp", ...flags(server)], { input: null, env });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name: "debate", arguments: { question: QUESTION, waitSeconds: 0 } } });
  await server.drafting();
  child.kill("SIGUSR2");
  await user.run(["list"]);
  child.stdin.end();

  const { code, stdout, stderr } = await done;
  expect(code).toBe(0);
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([{ id: 1 }, { id: 2 }]);
  expect(stderr).toContain("a library's log line");
  expect(JSON.parse((await user.run(["list", "--json"])).stdout)).toMatchObject([{ status: "interrupted" }]);
});

test("refuses a fifth debate while four are under way", async () => {
  const server = await heldModels();
  const { call } = await connect(scratchUser({ files }), flags(server));
  const start = () => call("debate", { question: QUESTION, waitSeconds: 0 });
  const started = await Promise.all([start(), start(), start(), start()]);
  expect((await start()).text).toMatch(/^4 debates are under way/);
  await call("cancel_debate", { id: started[0].id });
  expect((await start()).isError).toBe(false);
});
