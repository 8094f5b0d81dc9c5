const TRACKING =
  /^(?:utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|srsltid|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src)(?:=|$)/i;

/** Null for anything but an http or https URL. */
export function webUrl(text: string, base?: URL): URL | null {
  const url = URL.canParse(text, base) ? new URL(text, base) : null;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : null;
}

/** The URL without its password, fragment and tracking parameters. The rest is left as it was written. */
export function tidy(url: URL): string {
  const query = url.search
    .slice(1)
    .split("&")
    .filter((pair) => pair && !TRACKING.test(pair));
  return url.origin + url.pathname + (query.length > 0 ? `?${query.join("&")}` : "");
}

/** A path or URL as it may be shown to models and in reports: without a user name or password. */
export function withoutLogin(name: string): string {
  const url = webUrl(name);
  return url?.username || url?.password ? url.origin + url.pathname + url.search + url.hash : name;
}
