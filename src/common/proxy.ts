import { UsageError } from "../record/errors.ts";

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** An empty string means none. Unlike undefined, it keeps undici from reading `process.env`. */
export function proxiesOf(env: Record<string, string | undefined>): Proxies {
  const setting = (name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
  const proxy = (name: string) => {
    const value = setting(name);
    const url = !value || value.includes("://") ? value : `http://${value}`;
    if (!url || (URL.canParse(url) && /^(?:https?|socks5?):/i.test(url))) return url;
    // The value may hold a password, so it is not repeated.
    throw new UsageError(`${name} is not a proxy's URL. Set it to one such as http://proxy.example:3128, or unset it.`);
  };
  const bypass = setting("NO_PROXY");
  return {
    httpProxy: proxy("HTTP_PROXY") || proxy("ALL_PROXY"),
    httpsProxy: proxy("HTTPS_PROXY") || proxy("HTTP_PROXY") || proxy("ALL_PROXY"),
    noProxy: bypass === "*" ? bypass : `${bypass},localhost,127.0.0.1,[::1]`,
  };
}
