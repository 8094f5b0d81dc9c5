import { readUpload } from "../../evidence/material.ts";
import { Document } from "../../record/parts.ts";
import type { Arena } from "../arena.ts";
import { MOST_UPLOADS_AT_ONCE } from "../limits.ts";
import { atMost } from "../refusal.ts";
import { type Route, readQuery } from "../route.ts";
import { Activity, ServerSetup, UploadQuery } from "../schemas.ts";

/** What is needed before a run exists. */
export function setupRoutes(arena: Arena): Route[] {
  const withinLimit = atMost(MOST_UPLOADS_AT_ONCE, "uploads");
  return [
    {
      method: "get",
      path: "/api/setup",
      summary: "What a debate would use, and what may be picked",
      replies: { 200: { description: "The server's defaults and limits.", schema: ServerSetup } },
      handle: (context) => context.json(arena.policy.offer),
    },
    {
      method: "get",
      path: "/api/activity",
      summary: "The download that a new run is waiting for",
      replies: { 200: { description: "Null when there is none.", schema: Activity } },
      handle: (context) => context.json(arena.activity),
    },
    {
      method: "post",
      path: "/api/documents",
      summary: "Turn a PDF, Office, e-mail, HTML or text file into text; nothing is stored",
      query: UploadQuery,
      body: "bytes",
      replies: { 200: { description: "A document for `attachments` or `material`.", schema: Document } },
      handle: (context) =>
        withinLimit(async () => {
          const { name } = readQuery(context, UploadQuery);
          const { text, unread } = await readUpload(name, new Uint8Array(await context.req.arrayBuffer()));
          return context.json({ name, text, ...(unread.length > 0 && { unread }) });
        }),
    },
  ];
}
