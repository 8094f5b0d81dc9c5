import { getDomain, getPublicSuffix } from "tldts";
import type { Reliability } from "../../record/evidence.ts";
import { tidy, webUrl } from "./url.ts";

/** docs/search.md lists the same table. */
export const PUBLISHERS: { kind: string; level: Reliability; domains: string }[] = [
  {
    kind: "Governments and treaty bodies",
    level: "high",
    domains: "gov mil int europa.eu un.org oecd.org worldbank.org imf.org canada.ca gc.ca admin.ch bund.de nhs.uk",
  },
  {
    kind: "Journals and reviews",
    level: "high",
    domains:
      "nature.com science.org cell.com pnas.org nejm.org thelancet.com bmj.com jamanetwork.com cochranelibrary.com plos.org acm.org ieee.org",
  },
  { kind: "Standards bodies", level: "high", domains: "rfc-editor.org ietf.org w3.org whatwg.org iso.org unicode.org" },
  {
    kind: "News agencies and edited reference works",
    level: "high",
    domains: "reuters.com apnews.com afp.com yna.co.kr britannica.com",
  },
  {
    kind: "Social networks and forums",
    level: "low",
    domains:
      "reddit.com quora.com x.com twitter.com facebook.com instagram.com tiktok.com youtube.com linkedin.com pinterest.com news.ycombinator.com dcinside.com cafe.naver.com kin.naver.com",
  },
  {
    kind: "Self-publishing and fan wikis",
    level: "low",
    domains:
      "medium.com substack.com blogspot.com wordpress.com tumblr.com tistory.com blog.naver.com brunch.co.kr fandom.com namu.wiki",
  },
  { kind: "Satire", level: "low", domains: "theonion.com babylonbee.com" },
];

/** Suffixes that a registry keeps for the state, such as gov.uk and go.kr. Anyone can own go.com or gov.xyz. */
const STATE_SUFFIX = /^(?:(?:gov|gob|gouv|govt)\.[a-z]{2}|go\.(?:kr|jp|id|th))$/;

/** The most specific domain decides, and any entry of the user's comes before the table. */
export function reliabilityOf(url: URL, custom: Record<string, Reliability>): Reliability {
  const host = url.hostname.replace(/\.$/, "");
  const domains = host.split(".").map((_, i, labels) => labels.slice(i).join("."));
  const own = new Map(
    Object.entries(custom).map(([domain, level]) => [domain.toLowerCase().replace(/^\*?\./, ""), level]),
  );
  const levels = [
    ...domains.map((domain) => own.get(domain)),
    ...domains.map((domain) => PUBLISHERS.find((row) => row.domains.split(" ").includes(domain))?.level),
  ];
  return levels.find(Boolean) ?? (STATE_SUFFIX.test(getPublicSuffix(host) ?? "") ? "high" : "medium");
}

/** Where a page is cited. It may name another address of its own publisher's, but never another publisher's. */
export function locationOf(url: URL, canonical: string | null, custom: Record<string, Reliability>): string {
  const claimed = canonical === null ? null : webUrl(canonical);
  const publisher = (of: URL) => `${getDomain(of.hostname, { allowPrivateDomains: true }) ?? of.hostname}:${of.port}`;
  const isHome = (of: URL) => of.pathname === "/" && !of.search;
  const believed =
    claimed &&
    publisher(claimed) === publisher(url) &&
    reliabilityOf(claimed, custom) === reliabilityOf(url, custom) &&
    // Many sites wrongly give their home page as the address of every page.
    (!isHome(claimed) || isHome(url));
  return tidy(believed ? claimed : url);
}
