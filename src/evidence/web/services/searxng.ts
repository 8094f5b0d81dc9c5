import { z } from "zod";
import type { WebSettings } from "../page.ts";
import {
  clipped,
  commonFault,
  endpoint,
  Fault,
  field,
  languageOf,
  listOf,
  MissingSetting,
  OptionalText,
  type Service,
  settingOf,
  VARIABLES,
  withQuery,
} from "./service.ts";

const Body = z.object({
  results: listOf(
    z.object({ url: z.string(), title: OptionalText, content: OptionalText, publishedDate: OptionalText }),
  ),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

/** At the start of a word, `!` picks an engine or redirects, `:` a language, and `<` a time-out. */
function withoutCommands(text: string): string {
  return clipped(clipped(text).replace(/(^| )[!:<]+/g, "$1"));
}

export function searxng({ env, baseUrls }: WebSettings): Service {
  const base = settingOf(env, VARIABLES.searxng) ?? baseUrls.searxng;
  if (!base)
    throw new MissingSetting(
      "SearXNG needs your instance's address. Set SEARXNG_URL, or choose another search service.",
    );
  const url = endpoint("SearXNG", base, "/search");
  return {
    label: "SearXNG",
    secrets: url.password ? [url.password] : [],
    pace: { calls: 10, perMs: 1000, atOnce: 10 },
    termsOf: ({ outward, lang }) => ({ text: withoutCommands(outward), lang: languageOf(lang) }),
    async find({ text, lang }, ask) {
      const body = Body.parse(await ask({ url: withQuery(url, { q: text, format: "json", language: lang }) }));
      if (body.results.length === 0 && body.unresponsive_engines.length > 0) {
        const engines = body.unresponsive_engines.map((engine) => engine.slice(0, 2).join(": ")).join("; ");
        throw new Fault(
          `its engines did not answer (${engines})`,
          "Try again later, or enable other engines on the instance",
        );
      }
      return body.results.map(({ url, title, content, publishedDate }) => ({
        url,
        title,
        snippet: content,
        date: publishedDate,
      }));
    },
    faultOf: (reply) =>
      reply.status === 403
        ? new Fault("it refuses JSON (HTTP 403)", "Add json to search.formats in its settings.yml")
        : commonFault(reply, { detail: field(reply.body, "error") }),
  };
}
