import type { Context } from "hono";
import type { z } from "zod";
import { validated } from "../run/options.ts";
import { refusal } from "./refusal.ts";

/** One route, from which both its handling and its part of the OpenAPI document are made. */
export interface Route {
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType | "bytes";
  /** By status. A reply is JSON unless it lists other media types. */
  replies: Record<number, { description: string; schema?: z.ZodType; types?: string[] }>;
  handle(context: Context): Response | Promise<Response>;
}

export function readQuery<T>(context: Context, shape: z.ZodType<T>): T {
  const given = Object.entries(context.req.query()).filter(([, value]) => value !== "");
  return validated(shape, Object.fromEntries(given), (name) => `The parameter ${name}`);
}

export async function readJson<T>(context: Context, shape: z.ZodType<T>): Promise<T> {
  // No form can send this type, and no other site may without asking first.
  if (!/^application\/json\b/i.test(context.req.header("content-type") ?? ""))
    throw refusal(415, "The body must be JSON. Send it with Content-Type: application/json.");
  const body = await context.req.json().catch(() => {
    throw refusal(400, "The body is not valid JSON. Send one JSON object.");
  });
  return validated(shape, body, (name) => (name ? `The field ${name}` : "The request"));
}
