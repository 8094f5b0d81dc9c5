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
} from "./service.ts";

export const OLLAMA_KEY = "OLLAMA_API_KEY";

const Body = z.object({
  results: listOf(z.object({ url: z.string(), title: OptionalText, content: OptionalText })).nullable(),
});

/** A hosted service, whichever Ollama serves the models. */
export function ollama({ env, baseUrls }: WebSettings): Service {
  const key = keyOf(env, "Ollama's search", [OLLAMA_KEY]);
  const url = endpoint("Ollama's search", baseUrls["ollama-search"] ?? "https://ollama.com", "/api/web_search");
  return {
    label: "Ollama (ollama.com)",
    secrets: [key],
    pace: { calls: 5, perMs: 1000, atOnce: 4 },
    termsOf: ({ outward }) => ({ text: clipped(outward), lang: "" }),
    async find({ text }, ask) {
      const json = { query: text, max_results: RESULTS };
      const { results } = Body.parse(await ask({ url, headers: { authorization: `Bearer ${key}` }, json }));
      return (results ?? []).map(({ url, title, content }) => ({ url, title, snippet: content }));
    },
    faultOf: (reply) => commonFault(reply, { detail: field(reply.body, "error"), key: OLLAMA_KEY }),
  };
}
