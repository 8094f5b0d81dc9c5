import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, type Span } from "./meter.ts";
import { chance, type Fact, filler, htmlPage } from "./story.ts";

const SITES = 6;
const PAGE_CHARACTERS = 6000;
const SEARCH_MS = [300, 700] as const;
const ROBOTS_MS = [40, 120] as const;
const PAGE_MS = [100, 500] as const;
const SLOW_PAGE = { oneIn: 10, ms: 2500 };

export const DELAYS = `A search takes ${SEARCH_MS.join("-")} ms, a robots.txt ${ROBOTS_MS.join("-")} ms and a page ${PAGE_MS.join("-")} ms, but one page in ${SLOW_PAGE.oneIn} takes ${SLOW_PAGE.ms} ms. Each new query finds a page that no other does.`;

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu));

function delayOf(path: string): number {
  const between = ([least, most]: readonly [number, number]) => least + (most - least) * chance(path);
  if (path.startsWith("/search")) return between(SEARCH_MS);
  if (path === "/robots.txt") return between(ROBOTS_MS);
  return chance("slow", path) < 1 / SLOW_PAGE.oneIn ? SLOW_PAGE.ms : between(PAGE_MS);
}

export const paragraphsOf = (page: number, fact?: Fact) =>
  filler(PAGE_CHARACTERS, page).toSpliced(3, 0, fact?.passage ?? "");

/** A SearXNG service and the sites behind its results, with a page for each fact. */
export async function startSites(facts: Fact[], hasDelays: boolean) {
  const spans: Span[] = [];
  const origins: string[] = [];
  const titleOf = (page: number) => `Valley news, issue ${page}`;

  function search(query: string) {
    const asked = wordsOf(query);
    const overlap = ({ passage }: Fact) => [...wordsOf(passage)].filter((word) => asked.has(word)).length;
    const pages = facts
      .map((fact, page) => ({ page, score: overlap(fact) + chance(query, page) }))
      .sort((a, b) => b.score - a.score)
      .map(({ page }) => page);
    const stray = facts.length + Math.floor(chance(query) * 10_000);
    const results = pages
      .toSpliced(4, 0, stray)
      .slice(0, 8)
      .map((page) => ({
        url: `${origins[page % SITES]}/news/${page}`,
        title: titleOf(page),
        content: facts[page]?.passage,
      }));
    return JSON.stringify({ results });
  }

  function content({ pathname, searchParams }: URL): [type: string, body: string] {
    if (pathname === "/search") return ["application/json", search(searchParams.get("q") ?? "")];
    if (pathname === "/robots.txt") return ["text/plain", "User-agent: *\nAllow: /\n"];
    const page = Number(pathname.split("/").at(-1));
    return ["text/html", htmlPage(titleOf(page), paragraphsOf(page, facts[page]))];
  }

  const handle: RequestListener = async ({ url = "/" }, response) => {
    const span: Span = { kind: "web", start: performance.now(), end: Infinity };
    spans.push(span);
    const delay = hasDelays && sleep(delayOf(url));
    const [type, body] = content(new URL(url, origins[0]));
    await delay;
    span.end = performance.now();
    response.writeHead(200, { "content-type": type }).end(body);
  };
  while (origins.length < SITES) origins.push(await listen(handle));
  return { searchUrl: await listen(handle), origins, spans };
}
