// Model providers that search only as a tool of a model. A cheap one is asked to, and all that it writes is ignored.
import { z } from "zod";
import { priceList } from "../../../common/prices.ts";
import { addressOf, type Defaults, defaultIn, SPENT_ACCOUNT } from "../../../common/providers.ts";
import type { WebSettings } from "../page.ts";
import {
  type Ask,
  clipped,
  commonFault,
  endpoint,
  Fault,
  field,
  type Hit,
  keyOf,
  listOf,
  OptionalText,
  RESULTS,
  type Service,
  TOP_UP,
  WAIT,
} from "./service.ts";

/** OpenAI's and Anthropic's fee for a search, besides its tokens. */
const FEE_USD = 0.01;
/** The fee, and 20,000 tokens of results at a dollar a million. */
const WORST_USD = 0.03;
const INSTRUCTION = "Search the web once, with the user's text as the query, word for word. Do not answer it.";

interface Searched {
  /** Undefined if the model did not search. */
  hits: Hit[] | undefined;
  /** Why the search failed. */
  error?: string | undefined;
  /** What the reply says it cost. */
  costUsd?: number | undefined;
}

interface Dialect {
  /** Who else gets the query. */
  through?: string;
  models: Defaults;
  listPath: string;
  path: string;
  request(model: string, query: string): object;
  read(body: unknown): Searched;
}

const Link = z.object({ url: z.string(), title: OptionalText });
const Models = z.object({ data: z.array(z.object({ id: z.string() })) });

const ClaudeResults = z.object({
  type: z.literal("web_search_tool_result"),
  content: z.union([listOf(Link), z.object({ error_code: z.string() })]),
});
const OpenAiCall = z.object({
  type: z.literal("web_search_call"),
  status: z.string(),
  results: listOf(Link.extend({ snippet: OptionalText })).catch([]),
  action: z.object({ sources: listOf(Link) }).catch({ sources: [] }),
});
const Citation = z.object({ url_citation: Link.extend({ content: OptionalText }) });
const RouterReply = z.object({
  choices: z.array(z.object({ message: z.object({ annotations: listOf(Citation).nullish() }) })),
  usage: z.object({ cost: z.number().nonnegative() }).optional().catch(undefined),
});

const DIALECTS = {
  anthropic: {
    models: { preferred: ["claude-haiku-5-5"], successors: /^claude-haiku-\d/ },
    listPath: "/models?limit=1000",
    path: "/messages",
    request: (model, query) => ({
      model,
      max_tokens: 300,
      system: `${INSTRUCTION} Then say only "Done".`,
      messages: [{ role: "user", content: query }],
      tools: [{ type: "web_search_20250305", name: "web_search", max_uses: 1 }],
      tool_choice: { type: "tool", name: "web_search" },
    }),
    read(body) {
      const content = z.object({ content: listOf(ClaudeResults) }).parse(body).content[0]?.content;
      return content && "error_code" in content ? { hits: undefined, error: content.error_code } : { hits: content };
    },
  },
  openai: {
    models: { preferred: ["gpt-6-luna"], successors: /^gpt-[\d.]+-(luna|mini)$/ },
    listPath: "/models",
    path: "/responses",
    request: (model, query) => ({
      model,
      instructions: `${INSTRUCTION} Then say only "Done".`,
      input: query,
      // Without a location, the results are those for the United States.
      tools: [{ type: "web_search", search_context_size: "low", user_location: { type: "approximate" } }],
      tool_choice: "required",
      max_tool_calls: 1,
      max_output_tokens: 2000,
      include: ["web_search_call.results", "web_search_call.action.sources"],
      store: false,
    }),
    read(body) {
      const [call] = z.object({ output: listOf(OpenAiCall) }).parse(body).output;
      if (call?.status !== "completed") return { hits: undefined, error: call?.status };
      return { hits: call.results.length > 0 ? call.results : call.action.sources };
    },
  },
  openrouter: {
    through: "Exa",
    models: {
      preferred: ["openai/gpt-6-luna", "anthropic/claude-haiku-5.5"],
      successors: /^(openai\/gpt-[\d.]+-luna|anthropic\/claude-haiku-[\d.]+)$/,
    },
    listPath: "/models",
    path: "/chat/completions",
    request: (model, query) => ({
      model,
      max_tokens: 2000,
      messages: [
        { role: "system", content: `${INSTRUCTION} Then give only a link to each result.` },
        { role: "user", content: query },
      ],
      // A model's native search may ignore both limits.
      tools: [{ type: "openrouter:web_search", parameters: { engine: "exa", max_results: RESULTS, max_uses: 1 } }],
    }),
    read(body) {
      const { choices, usage } = RouterReply.parse(body);
      const links = choices[0]?.message.annotations?.map((annotation) => annotation.url_citation);
      return {
        hits: links?.map(({ url, title, content }) => ({ url, title, snippet: content })),
        costUsd: usage?.cost,
      };
    },
  },
} satisfies Record<string, Dialect>;

/** By the bundled table. A model that it lacks is taken to cost the most. */
async function listedCost(provider: string, model: string, body: unknown, didSearch: boolean): Promise<number> {
  const { price } = await priceList(provider, model);
  const tokens = (name: string) => Number(field(body, "usage", name)) || 0;
  const usage = { inputTokens: tokens("input_tokens"), outputTokens: tokens("output_tokens") };
  return price ? price(usage) + (didSearch ? FEE_USD : 0) : WORST_USD;
}

export function byModel(provider: keyof typeof DIALECTS, settings: WebSettings): Service {
  const dialect: Dialect = DIALECTS[provider];
  const { name, keyName, baseUrl, headers: own } = addressOf(provider, settings);
  const key = keyOf(settings.env, name, [keyName]);
  const headers = own ?? { authorization: `Bearer ${key}` };
  const at = (route: string) => {
    const [path = "", query] = route.split("?");
    const url = endpoint(name, baseUrl, path);
    if (query) url.search = query;
    return url;
  };
  const url = at(dialect.path);

  let chosen: string | undefined;
  async function chooseModel(ask: Ask): Promise<string> {
    // A key may be barred from the list, and still search.
    const list = await ask({ url: at(dialect.listPath), headers }).catch(() => undefined);
    const listed = defaultIn(Models.safeParse(list).data?.data ?? [], dialect.models);
    if (listed) return listed;
    throw new Fault(`it lists no model like ${dialect.models.preferred[0]} to search with`, "Set a search key");
  }

  return {
    label: dialect.through ? `${name} (${dialect.through})` : name,
    secrets: [key],
    pace: { calls: 10, perMs: 1000, atOnce: 8 },
    worstCostUsd: WORST_USD,
    requestMs: 45_000,
    termsOf: ({ outward }) => ({ text: clipped(outward), lang: "" }),
    async find({ text }, ask, pay) {
      const model = chosen ?? (await chooseModel(ask));
      chosen = model;
      const body = await ask({ url, headers, json: dialect.request(model, text) });
      const { hits, error, costUsd } = dialect.read(body);
      pay(costUsd ?? (await listedCost(provider, model, body, hits !== undefined)));
      if (!hits) throw new Fault(error ? `its search failed (${error})` : "its model did not search", WAIT);
      return hits;
    },
    faultOf(reply) {
      const detail = field(reply.body, "error", "message");
      // OpenRouter reports a failure inside HTTP 200.
      const status = detail && reply.status < 300 ? Number(field(reply.body, "error", "code")) || 502 : reply.status;
      if (status >= 400 && SPENT_ACCOUNT.test(JSON.stringify(reply.body) ?? ""))
        return new Fault(`the account has no quota or credit left (HTTP ${status})`, TOP_UP);
      return commonFault({ ...reply, status }, { detail, key: keyName });
    },
  };
}
