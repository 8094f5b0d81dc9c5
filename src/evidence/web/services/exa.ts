import { z } from "zod";
import type { WebSettings } from "../page.ts";
import {
  clipped,
  commonFault,
  endpoint,
  field,
  keyOf,
  listOf,
  OptionalText,
  RESULTS,
  type Service,
  VARIABLES,
} from "./service.ts";

const Body = z.object({
  results: listOf(
    z.object({
      url: z.string(),
      title: OptionalText,
      publishedDate: OptionalText,
      highlights: z.array(z.string()).catch([]),
      text: OptionalText,
    }),
  ),
});

export function exa({ env, baseUrls }: WebSettings): Service {
  const key = keyOf(env, "Exa", VARIABLES.exa);
  const url = endpoint("Exa", baseUrls.exa ?? "https://api.exa.ai", "/search");
  return {
    label: "Exa",
    secrets: [key],
    pace: { calls: 5, perMs: 1000, atOnce: 8 },
    termsOf: ({ outward }) => ({ text: clipped(outward), lang: "" }),
    async find({ text }, ask) {
      const json = { query: text, type: "auto", numResults: RESULTS, contents: { highlights: true } };
      return Body.parse(await ask({ url, headers: { "x-api-key": key }, json })).results.map((result) => ({
        url: result.url,
        title: result.title,
        date: result.publishedDate,
        snippet: result.highlights.join(" … ") || result.text,
      }));
    },
    faultOf: (reply) => commonFault(reply, { detail: field(reply.body, "error"), key: "EXA_API_KEY" }),
  };
}
