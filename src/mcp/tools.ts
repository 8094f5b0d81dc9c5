import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { readDocument } from "../evidence/material.ts";
import { openEvidenceInChild } from "../evidence/process/parent.ts";
import { isUrl } from "../evidence/text/kinds.ts";
import { createCheck, Day, DocumentToCheck, planCheck } from "../protocols/check/start/start.ts";
import { PROTOCOL_HELP } from "../protocols/registry.ts";
import { Interrupted, UsageError } from "../record/errors.ts";
import type { Engine } from "../run/engine.ts";
import { cleanQuestion, PlainOptions } from "../run/options.ts";
import type { Options, Plan } from "../run/plan.ts";
import type { Work } from "../run/run.ts";
import { type Settings, webSettings } from "../run/settings.ts";
import type { Jobs } from "./jobs.ts";
import { lower, Paths, type Policy, Wishes } from "./policy.ts";
import { firstReply, Reply, replyWithin, WaitSeconds } from "./reply.ts";

const CANCEL_WAIT_SECONDS = 5;

interface Desk {
  engine: Engine;
  policy: Policy;
  jobs: Jobs;
}

const Id = z.string().describe("The id that debate or check returned, or the whole id of an earlier run.");

const DebateRequest = z.strictObject({
  question: z.string().describe("One question that stands on its own. It may be searched for, so keep secrets out."),
  context: z.string().optional().describe("Text under review, such as a unified diff or a design. Never searched for."),
  files: Paths.describe("Files or folders under review."),
  protocol: PlainOptions.shape.protocol.describe(`${PROTOCOL_HELP}.`),
  ...Wishes.shape,
  waitSeconds: WaitSeconds,
});

const CheckRequest = z.strictObject({
  text: DocumentToCheck.shape.text.optional().describe("The document itself. Give this or file."),
  file: z
    .string()
    .min(1)
    .optional()
    .describe("The path of a text, Markdown, HTML, PDF, Office or EML file. Not a URL."),
  date: Day.optional().describe("The day it was written, such as 2024-03-15. Default: its own date, else today."),
  fresh: z.boolean().optional().describe("True reuses nothing from an earlier check of the document."),
  ...Wishes.shape,
  waitSeconds: WaitSeconds,
});

const SPENDS = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true };

function reachOf({ folders }: Policy, textField: string): string {
  const [first] = folders.roots;
  return first
    ? `Paths must lie below ${folders.roots.join(" or ")}; relative ones start from ${first}.`
    : `It may read no files, so use the argument ${textField}.`;
}

/**
 * Brings the index of these sources up to date in another process, so that a large file does not keep this one from its
 * client. Whatever goes wrong is left for the run to report, as it opens the same index next.
 */
async function indexAside(
  { sources: given = [], mask }: Options,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  const sources = given.filter((source) => !isUrl(source));
  if (sources.length === 0) return;
  const { home, cwd, config } = settings;
  const unmasked = !(mask ?? config.mask);
  const nothingElse = { attachments: [], services: [], web: webSettings(settings), notify() {} };
  await openEvidenceInChild({ ...nothingElse, sources, home, cwd, unmasked, signal }).then(
    (evidence) => evidence.close(),
    () => {},
  );
  if (signal.aborted) throw new Interrupted("Stopped before the debate began.");
}

/** Stores a run and plays it, and then closes what its plan opened. */
async function play(
  engine: Engine,
  plan: Plan,
  create: () => Promise<string>,
  ...[signal, onEntry]: Parameters<Work<void>>
): Promise<void> {
  try {
    for await (const entry of engine.playAs(() => {}, await create(), plan.backends, { signal })) onEntry(entry);
  } finally {
    await plan.backends.evidence.close();
  }
}

function debate(server: McpServer, { engine, policy, jobs }: Desk): void {
  server.registerTool(
    "debate",
    {
      title: "Start a debate",
      description:
        "Has several models debate a question, or review a diff or a design, and returns an answer with checked " +
        "citations, a computed confidence and the dissent. It takes minutes and may cost money, so ask the user " +
        `first unless they asked for it. If there is no verdict yet, call get_debate. ${reachOf(policy, "context")}`,
      inputSchema: DebateRequest,
      outputSchema: Reply,
      annotations: SPENDS,
    },
    (request, call) => {
      const question = cleanQuestion(request.question);
      const material = request.context ? [{ name: "context", text: request.context }] : [];
      const options = policy.optionsFor(request, { protocol: request.protocol, context: request.files, material });
      const ticket = jobs.start((notify) => async (signal, onEntry) => {
        await indexAside(options, engine.settings, signal);
        const plan = lower(await engine.plan(options, signal), request, notify);
        await play(engine, plan, () => engine.create(question, plan), signal, onEntry);
      });
      return firstReply(request.waitSeconds, jobs, ticket, call);
    },
  );
}

function check(server: McpServer, { engine, policy, jobs }: Desk): void {
  server.registerTool(
    "check",
    {
      title: "Fact-check a document",
      description:
        "Finds the claims of fact in a document and marks each against sources, with quotations and corrections. " +
        "Unless sources are given, ITS CLAIMS ARE SENT TO A WEB SEARCH. It takes minutes and may cost money, so ask " +
        `the user first unless they asked for it. If there is no report yet, call get_debate. ${reachOf(policy, "text")}`,
      inputSchema: CheckRequest,
      outputSchema: Reply,
      annotations: SPENDS,
    },
    (request, call) => {
      const { text = "", file, date, fresh } = request;
      if ((text.trim() === "") === (file === undefined))
        throw new UsageError("There must be one document to check. Give either text or file.");
      const path = file && policy.folders.admit(file);
      const options = policy.optionsFor(request, { protocol: "colosseum" });
      const { settings } = engine;
      const ticket = jobs.start((notify) => async (signal, onEntry) => {
        const read = path
          ? await readDocument(path, { cwd: settings.cwd, web: webSettings(settings), signal })
          : { name: "text", text, date: null };
        await indexAside(options, settings, signal);
        const plan = lower(await planCheck(engine, options, signal), request, notify);
        const document = { ...read, date: date ?? read.date };
        await play(engine, plan, () => createCheck(engine, document, plan, { fresh }), signal, onEntry);
      });
      return firstReply(request.waitSeconds, jobs, ticket, call);
    },
  );
}

function getDebate(server: McpServer, { jobs }: Desk): void {
  server.registerTool(
    "get_debate",
    {
      title: "Wait for or fetch a debate or a check",
      description:
        "Waits for a debate's verdict or a check's report, or fetches an earlier one. It costs nothing; repeat it as needed.",
      inputSchema: z.strictObject({ id: Id, waitSeconds: WaitSeconds }),
      outputSchema: Reply,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ id, waitSeconds }, call) => replyWithin(waitSeconds, jobs, id, call),
  );
}

function cancelDebate(server: McpServer, { jobs }: Desk): void {
  server.registerTool(
    "cancel_debate",
    {
      title: "Stop a debate or a check",
      description: "Stops a debate or a check, so that it spends no more. What it has done is kept.",
      inputSchema: z.strictObject({ id: Id }),
      outputSchema: Reply,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    async ({ id }, call) => {
      await jobs.cancel(id);
      return replyWithin(CANCEL_WAIT_SECONDS, jobs, id, call);
    },
  );
}

function resumeDebate(server: McpServer, { engine, policy, jobs }: Desk): void {
  server.registerTool(
    "resume_debate",
    {
      title: "Go on with a debate or a check",
      description:
        "Goes on with a debate or a check that was stopped or that failed, with the models and limits that this " +
        "server now has. Finished steps are not paid for again. It may cost money, so ask the user first.",
      inputSchema: z.strictObject({
        id: Id,
        ...Wishes.pick({ maxCost: true, maxTime: true }).shape,
        waitSeconds: WaitSeconds,
      }),
      outputSchema: Reply,
      annotations: SPENDS,
    },
    async (request, call) => {
      const { id, status, state } = await jobs.look(request.id);
      if (!state || (status !== "stopped" && status !== "failed"))
        return replyWithin(request.waitSeconds, jobs, id, call);
      const ticket = jobs.start((notify) => async (signal, onEntry) => {
        const options = await policy.resumeOptionsFor(id, request, signal, notify);
        for await (const entry of engine.resumeAs(() => {}, id, { ...options, signal })) onEntry(entry);
      });
      return firstReply(request.waitSeconds, jobs, ticket, call);
    },
  );
}

/** Each registers one tool. */
export const TOOLS = [debate, check, getDebate, cancelDebate, resumeDebate];
