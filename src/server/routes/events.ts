import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { messageOf, UsageError } from "../../record/errors.ts";
import { Entry } from "../../record/events.ts";
import { validated } from "../../run/options.ts";
import type { RunSummary, Store } from "../../store/store.ts";
import type { Arena } from "../arena.ts";
import { type Route, readQuery } from "../route.ts";
import { EventsQuery } from "../schemas.ts";
import { namedRun } from "./runs.ts";

/** Under the time after which proxies usually drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;

async function relay(store: Store, run: RunSummary, after: number, stream: SSEStreamingApi, left: AbortSignal) {
  let [seq, latest] = [after, run];
  // A run can be resumed between the end of a watch and the look at its status.
  do {
    for await (const row of store.watch(run.id, seq, left)) {
      await stream.writeSSE({ id: String(row.seq), data: JSON.stringify(row) });
      seq = row.seq;
    }
    if (left.aborted) return;
    latest = await store.find(run.id).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      // It was deleted while it waited.
      return { ...run, status: "interrupted" };
    });
  } while (latest.status === "queued" || latest.status === "running");
  await stream.writeSSE({ event: "end", data: JSON.stringify(latest) });
}

export function eventRoutes({ engine: { store, settings } }: Arena): Route[] {
  return [
    {
      method: "get",
      path: "/api/runs/:id/events",
      summary: "Stream a run's journal, from Last-Event-ID or `after`",
      query: EventsQuery,
      replies: {
        200: {
          description: "Each event's data is one entry. The last event is named `end`, and holds the run's summary.",
          schema: Entry,
          types: ["text/event-stream"],
        },
      },
      async handle(context) {
        const run = await namedRun(store, context);
        // A browser that reconnects repeats its first URL, so the header is the newer of the two.
        const seen = context.req.header("last-event-id");
        const { after } = seen
          ? validated(EventsQuery, { after: seen }, () => "Last-Event-ID")
          : readQuery(context, EventsQuery);
        const left = context.req.raw.signal;
        context.header("X-Accel-Buffering", "no");
        return streamSSE(context, async (stream) => {
          const keepAlive = setInterval(() => stream.write(":\n\n"), KEEP_ALIVE_MS);
          // On a failure the stream closes with no `end`, which tells the client to connect again.
          await relay(store, run, after, stream, left).catch(
            (error) => left.aborted || settings.notify(messageOf(error)),
          );
          clearInterval(keepAlive);
        });
      },
    },
  ];
}
