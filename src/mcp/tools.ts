import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Engine } from "../run/engine.ts";
import { cleanQuestion, PlainOptions } from "../run/options.ts";
import { indexAside } from "./index-aside.ts";
import type { Jobs } from "./jobs.ts";
import { lower, Paths, type Policy, Wishes } from "./policy.ts";
import { firstReply, Reply, replyWithin, WaitSeconds } from "./reply.ts";

const CANCEL_WAIT_SECONDS = 5;

interface Desk {
  engine: Engine;
  policy: Policy;
  jobs: Jobs;
}

const Id = z.string().describe("The id that debate returned, or the whole id of an earlier run.");

const DebateRequest = z.strictObject({
  question: z.string().describe("One question that stands on its own. It may be searched for, so keep secrets out."),
  context: z.string().optional().describe("Text under review, such as a unified diff or a design. Never searched for."),
  files: Paths.describe("Files or folders under review."),
  protocol: PlainOptions.shape.protocol.describe(
    "colosseum searches and checks claims; panel is quick, with no search.",
  ),
  ...Wishes.shape,
  waitSeconds: WaitSeconds,
});

function debate(server: McpServer, { engine, policy, jobs }: Desk): void {
  const [first, ...others] = policy.folders.roots;
  const reach = first
    ? `Paths must lie below ${[first, ...others].join(" or ")}; relative ones start from ${first}.`
    : "It may read no files, so pass text as context.";
  server.registerTool(
    "debate",
    {
      title: "Start a debate",
      description:
        "Has several models debate a question, or review a diff or a design, and returns an answer with checked " +
        "citations, a computed confidence and the dissent. It takes minutes and may cost money, so ask the user " +
        `first unless they asked for it. If there is no verdict yet, call get_debate. ${reach}`,
      inputSchema: DebateRequest,
      outputSchema: Reply,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
    },
    (request, call) => {
      const question = cleanQuestion(request.question);
      const material = request.context ? [{ name: "context", text: request.context }] : [];
      const options = policy.optionsFor(request, { protocol: request.protocol, context: request.files, material });
      const ticket = jobs.start((notify) => async (signal, onEntry) => {
        await indexAside(options.sources ?? [], engine.settings, signal);
        const plan = lower(await engine.plan(options, signal), request, notify);
        try {
          const run = engine.play(await engine.create(question, plan), plan.backends, { signal });
          for await (const entry of run) onEntry(entry);
        } finally {
          await plan.backends.evidence.close();
        }
      });
      return firstReply(request.waitSeconds, jobs, ticket, call);
    },
  );
}

function getDebate(server: McpServer, { jobs }: Desk): void {
  server.registerTool(
    "get_debate",
    {
      title: "Wait for or fetch a debate",
      description: "Waits for a debate's verdict, or fetches an earlier one. It costs nothing; repeat it as needed.",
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
      title: "Stop a debate",
      description: "Stops a debate, so that it spends no more. What it has done is kept.",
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

/** Each registers one tool. */
export const TOOLS = [debate, getDebate, cancelDebate];
