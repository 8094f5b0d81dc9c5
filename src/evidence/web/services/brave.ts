import { z } from "zod";
import type { WebSettings } from "../page.ts";
import {
  clipped,
  commonFault,
  endpoint,
  Fault,
  field,
  keyOf,
  languageOf,
  listOf,
  RESULTS,
  type Service,
  TOP_UP,
  VARIABLES,
  withQuery,
} from "./service.ts";

// Brave's terms forbid keeping its results, so all but the address is dropped on arrival.
const Body = z
  .object({ type: z.string().optional(), web: z.object({ results: listOf(z.object({ url: z.string() })) }).nullish() })
  .refine(({ type }) => type !== "ErrorResponse");

/** Brave refuses a language that is not on its list, and has its own codes for some. */
const LANGUAGES = new Set(
  "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi".split(
    " ",
  ),
);

function searchLanguage(tag: string): string {
  const language = languageOf(tag);
  if (language === "ja") return "jp";
  if (language === "zh") return /-(?:hant|tw|hk|mo)\b/i.test(tag) ? "zh-hant" : "zh-hans";
  if (language === "pt") return /-pt\b/i.test(tag) ? "pt-pt" : "pt-br";
  return LANGUAGES.has(language) ? language : "en";
}

export function brave({ env, baseUrls }: WebSettings): Service {
  const key = keyOf(env, "Brave", VARIABLES.brave);
  const url = endpoint("Brave", baseUrls.brave ?? "https://api.search.brave.com", "/res/v1/web/search");
  return {
    label: "Brave",
    secrets: [key],
    pace: { calls: 20, perMs: 1000, atOnce: 8 },
    termsOf: ({ outward, lang }) => ({ text: clipped(outward), lang: searchLanguage(lang) }),
    async find({ text, lang }, ask) {
      const parameters = { q: text, count: RESULTS, search_lang: lang, country: "ALL", result_filter: "web" };
      const body = await ask({ url: withQuery(url, parameters), headers: { "x-subscription-token": key } });
      return Body.parse(body).web?.results ?? [];
    },
    // Its rate headers hold pairs: a second's figure, then a month's.
    allowance: (reply) => Math.abs(Number.parseInt(reply.header("x-ratelimit-limit") ?? "", 10)) || undefined,
    faultOf(reply) {
      const code = field(reply.body, "error", "code");
      if (code === "QUOTA_LIMITED") return new Fault(`the quota is spent (${code})`, TOP_UP);
      if (code === "SUBSCRIPTION_TOKEN_INVALID")
        return new Fault(`it refused the key (${code})`, "Check BRAVE_API_KEY");
      return commonFault(reply, {
        detail: field(reply.body, "error", "detail") ?? code,
        key: "BRAVE_API_KEY",
        seconds: reply.header("x-ratelimit-reset")?.split(",")[0]?.trim(),
      });
    },
  };
}
