import { z } from "zod";
import { heading, paragraphs } from "../../parse/text.ts";
import { userAgent } from "../agent.ts";
import type { WebSettings } from "../page.ts";
import {
  type Ask,
  clipped,
  commonFault,
  delayOf,
  endpoint,
  Fault,
  field,
  type Hit,
  languageOf,
  listOf,
  OptionalText,
  type Service,
  WAIT,
  withQuery,
} from "./service.ts";

const ARTICLES = 3;
const CONTACT = "Set COLOSSEUM_CONTACT to your e-mail address for a larger allowance";
const QUERY_CHARACTERS = 300;
/** Languages whose edition goes by another code. */
const EDITIONS: Record<string, string> = { nb: "no", fil: "tl", cmn: "zh", yue: "zh-yue", und: "en" };
const BACK_MATTER = /^(?:See also|References|Further reading|External links|같이 보기|각주|참고 문헌|외부 링크)$/;

const Result = z.object({ title: z.string(), pageid: z.number(), snippet: OptionalText });
const Results = z.object({ query: z.object({ search: listOf(Result) }).optional() });
const Article = z.object({ query: z.object({ pages: z.tuple([z.object({ extract: z.string().min(1) })]) }) });

/** Words alone: the search engine reads quotes, wildcards, `insource:`, a leading `-` and `OR` as syntax. */
function plainWords(text: string): string {
  const words = clipped(text)
    .replace(/["*?~!:\\|&()]/g, " ")
    .replace(/(^| )[-+]+/g, "$1");
  return clipped(
    words.replace(/\b(?:AND|OR|NOT)\b/g, (word) => word.toLowerCase()),
    QUERY_CHARACTERS,
  );
}

function anyOf(words: string): string {
  return clipped(words.replaceAll(" ", " OR "), QUERY_CHARACTERS).replace(/ OR$/, "");
}

function articleText(extract: string): string {
  let skipping = false;
  return paragraphs(
    extract.split("\n").map((line) => {
      const [, marks, title = ""] = /^(={2,6}) (.*) \1$/.exec(line.trim()) ?? [];
      if (marks === "==") skipping = BACK_MATTER.test(title);
      if (skipping) return "";
      return marks ? heading(marks.length, title) : line.trim();
    }),
  );
}

async function withoutMarkup(html: string): Promise<string> {
  const { DomUtils, parseDocument } = await import("htmlparser2");
  return DomUtils.textContent(parseDocument(html));
}

export function wikipedia({ env, baseUrls }: WebSettings): Service {
  const contact = env.COLOSSEUM_CONTACT?.trim();
  // Wikimedia allows a client that gives no contact a twentieth as much; a mirror is not held to that.
  const isAnonymous = !contact && !baseUrls.wikipedia;
  const base = baseUrls.wikipedia ?? "https://{lang}.wikipedia.org";
  const apiOf = (lang: string) => endpoint("Wikipedia", base.replace("{lang}", lang), "/w/api.php");
  // A wrong base URL is refused now, not at the first search.
  apiOf("en");
  const query = (ask: Ask, lang: string, parameters: Record<string, string | number>) =>
    ask({
      url: withQuery(apiOf(lang), { action: "query", format: "json", formatversion: 2, ...parameters }),
      headers: { "user-agent": userAgent(contact) },
    });

  async function hitOf({ title, pageid, snippet }: z.infer<typeof Result>, lang: string): Promise<Hit> {
    const name = title.replaceAll(" ", "_").replace(/[%?#\\]/g, encodeURIComponent);
    return {
      url: new URL(`../wiki/${name}`, apiOf(lang)).href,
      title,
      snippet: await withoutMarkup(snippet ?? ""),
      async text(ask) {
        const body = await query(ask, lang, { prop: "extracts", explaintext: 1, pageids: pageid });
        return articleText(Article.parse(body).query.pages[0].extract);
      },
    };
  }

  return {
    label: "Wikipedia",
    secrets: [],
    pace: { calls: isAnonymous ? 10 : 200, perMs: 60_000, atOnce: 3 },
    paceAdvice: isAnonymous ? `${CONTACT}, or set a search key` : undefined,
    givesText: true,
    termsOf: ({ outward, lang }) => ({
      text: plainWords(outward),
      lang: EDITIONS[languageOf(lang)] ?? languageOf(lang),
    }),
    async find({ text, lang }, ask) {
      const search = async (srsearch: string) =>
        Results.parse(await query(ask, lang, { list: "search", srsearch, srlimit: ARTICLES })).query?.search ?? [];
      let results = await search(text);
      // By default an article must hold every word, which one odd keyword defeats.
      if (results.length === 0 && text.includes(" ")) results = await search(anyOf(text));
      return Promise.all(results.slice(0, ARTICLES).map((result) => hitOf(result, lang)));
    },
    faultOf(reply) {
      const code = field(reply.body, "error", "code");
      if (reply.status === 429 && !contact) {
        return new Fault("it is limiting requests (HTTP 429)", CONTACT, delayOf(reply));
      }
      if (reply.status !== 200 || !code) return commonFault(reply, { detail: code });
      const busy = /maxlag|ratelimited|too-busy/.test(code);
      return new Fault(
        `it ${busy ? "is busy" : "refused the request"} (${code})`,
        WAIT,
        busy ? delayOf(reply) : undefined,
      );
    },
  };
}
