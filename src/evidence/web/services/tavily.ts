import { z } from "zod";
import { shortened, type WebSettings } from "../page.ts";
import {
  clipped,
  commonFault,
  delayOf,
  endpoint,
  Fault,
  field,
  keyOf,
  listOf,
  OptionalText,
  RESULTS,
  type Service,
  TOP_UP,
  VARIABLES,
} from "./service.ts";

const COPY_CHARACTERS = 100_000;

const Body = z.object({
  results: listOf(
    z.object({
      url: z.string(),
      title: OptionalText,
      content: OptionalText,
      raw_content: OptionalText,
      published_date: OptionalText,
    }),
  ),
});

export function tavily(settings: WebSettings): Service {
  return open(settings, keyOf(settings.env, "Tavily", VARIABLES.tavily));
}

export function keylessTavily(settings: WebSettings): Service {
  return open(settings, null);
}

function open({ baseUrls }: WebSettings, key: string | null): Service {
  const base = (key ? undefined : baseUrls["tavily-keyless"]) ?? baseUrls.tavily ?? "https://api.tavily.com";
  const url = endpoint("Tavily", base, "/search");
  const headers: Record<string, string> = key
    ? { authorization: `Bearer ${key}` }
    : { "x-tavily-access-mode": "keyless" };
  return {
    label: key ? "Tavily" : "Tavily (keyless)",
    secrets: key ? [key] : [],
    pace: { calls: key ? 100 : 30, perMs: 60_000, atOnce: 8 },
    termsOf: ({ outward }) => ({ text: clipped(outward), lang: "" }),
    async find({ text }, ask) {
      const json = { query: text, search_depth: "basic", max_results: RESULTS, include_raw_content: "text" };
      const body = await ask({ url, headers, json });
      return Body.parse(body).results.map(({ url, title, content, raw_content, published_date }) => ({
        url,
        title,
        snippet: content,
        copy: raw_content && shortened(raw_content, COPY_CHARACTERS),
        date: published_date,
      }));
    },
    faultOf(reply) {
      const { status, body } = reply;
      const seconds = field(body, "error", "retry_after_seconds");
      if (!key && [401, 403, 429, 432, 433].includes(status)) {
        const cause = `its allowance without a key is spent or withheld (HTTP ${status})`;
        const cure = "Set TAVILY_API_KEY and search with tavily, or try again later";
        return new Fault(cause, cure, status === 429 ? delayOf(reply, seconds) : undefined);
      }
      if (status === 432 || status === 433) return new Fault(`the quota is spent (HTTP ${status})`, TOP_UP);
      const detail = field(body, "detail", "error") ?? field(body, "error", "message");
      return commonFault(reply, { detail, key: "TAVILY_API_KEY", seconds });
    },
  };
}
