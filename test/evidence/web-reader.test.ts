import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { isPublicAddress, looksPrivate } from "../../src/evidence/web/address.ts";
import { locationOf, PUBLISHERS, reliabilityOf } from "../../src/evidence/web/publisher.ts";
import { readUrl, type WebSettings } from "../../src/evidence/web/web.ts";
import { UsageError } from "../../src/record/errors.ts";
import { pdf, pdfLine } from "./parse-support.ts";
import { NEVER, plain, query, redirect, reply, serve, settings, site, webFinding } from "./web-support.ts";

// No test asks a real resolver. One name leads to loopback, and the others are known only to the tests' proxy.
vi.mock("node:dns/promises", () => ({
  async lookup(name: string) {
    if (name === "inside.example") return [{ address: "127.0.0.1", family: 4 }];
    throw Object.assign(new Error("not found"), { code: "ENOTFOUND" });
  },
}));

async function find(urls: string[], given: Partial<WebSettings> = {}) {
  return (await (await webFinding(urls, given)).search(query(), NEVER)).pages;
}

const texts = async (...args: Parameters<typeof find>) => (await find(...args)).map((page) => page.text);

describe("the address classifier", () => {
  test.each(
    `127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 198.18.0.1
     :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: nonsense`.split(
      /\s+/,
    ),
  )("%s is not public", (address) => {
    expect(isPublicAddress(address)).toBe(false);
  });

  test.each(["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])(
    "%s is public",
    (address) => {
      expect(isPublicAddress(address)).toBe(true);
    },
  );

  test.each(
    "0x7f.1 2130706433 0177.0.0.1 [::ffff:7f00:1] LOCALHOST. a.localhost wiki printer.local db.internal".split(" "),
  )("the host %s is private on sight", (host) => {
    expect(looksPrivate(new URL(`http://${host}/`))).toBe(true);
  });
});

describe("a search result", () => {
  test("is neither fetched nor cited if it is private, by literal, name or redirect", async () => {
    const inside = await serve(plain("Private."));
    const listed = await site({
      "/a": redirect(`${inside.origin}/`),
      "/b": redirect("file:///notes.txt"),
      "/c": plain("Fine."),
    });
    const hosts = ["127.0.0.1", "localhost", "2130706433", "inside.example"];
    const urls = [
      ...hosts.map((host) => `http://${host}:${inside.port}/`),
      ...["a", "b", "c"].map((path) => `${listed.origin}/${path}`),
    ];
    expect(await texts([...urls, "javascript:void 0"], { privateOrigins: [listed.origin] })).toEqual(["Fine."]);
    expect(inside.seen).toEqual([]);
  });

  test("is read by a private name once its origin is listed", async () => {
    const { port } = await site({ "/": plain("Listed.") });
    const env = { HTTP_PROXY: (await serve(plain("Listed."))).origin };
    const origin = `http://inside.example:${port}`;
    expect(await texts([origin], { env, privateOrigins: [`${origin}/`] })).toEqual(["Listed."]);
  });

  test("obeys robots.txt, after a redirect too, and reads it once", async () => {
    const { origin, paths } = await site({
      "/robots.txt": plain("User-agent: *\nAllow: /\n\nUser-agent: Colosseum\nDisallow: /closed"),
      "/open": plain("Open."),
      "/moved": redirect("/closed"),
      "/closed": plain("Closed."),
    });
    const urls = ["open", "closed", "moved"].map((path) => `${origin}/${path}`);
    expect(await texts(urls, { privateOrigins: [origin] })).toEqual(["Open.", "Snippet.", "Snippet."]);
    expect(paths().sort()).toEqual(["/moved", "/open", "/robots.txt"]);
  });

  test("is left unread while robots.txt fails", async () => {
    const { origin } = await site({ "/robots.txt": reply(503), "/": plain("Text.") });
    expect(await find([origin], { privateOrigins: [origin] })).toMatchObject([
      { text: "Snippet.", snippet: true, reliability: "low" },
    ]);
  });

  test("that hangs or drips does not hold up the others, or the next search", async () => {
    const { origin, paths } = await site({
      "/hangs": () => {},
      "/drips": (response) => response.writeHead(200).write("<p>"),
      "/fine": plain("Fine."),
    });
    const urls = ["hangs", "drips", "fine"].map((path) => `${origin}/${path}`);
    const web = await webFinding(urls, { privateOrigins: [origin], pageTimeoutMs: 3000 });
    for (const outward of ["first", "second"]) {
      const { pages } = await web.search(query({ outward }), NEVER);
      expect(pages.map((page) => page.text)).toEqual(["Snippet.", "Snippet.", "Fine."]);
    }
    expect(paths()).toHaveLength(4);
  });

  test("falls back to its snippet if it inflates past the limit, loops or is no document", async () => {
    const { origin } = await site({
      "/bomb": reply(200, gzipSync(Buffer.alloc(11 << 20, "a")), {
        "content-type": "text/plain",
        "content-encoding": "gzip",
      }),
      "/loop": redirect("/loop"),
      "/image": reply(200, "x", { "content-type": "image/png" }),
      "/small": reply(200, gzipSync("Small."), { "content-type": "text/plain", "content-encoding": "gzip" }),
    });
    const urls = ["bomb", "loop", "image", "small"].map((path) => `${origin}/${path}`);
    expect(await texts(urls, { privateOrigins: [origin] })).toEqual(["Snippet.", "Snippet.", "Snippet.", "Small."]);
  });

  test("keeps its snippet if it only asks for JavaScript", async () => {
    const { origin } = await site({ "/": reply(200, "<h1>Tides</h1><p>Please enable JavaScript to continue.") });
    expect(await texts([origin], { privateOrigins: [origin] })).toEqual(["Snippet."]);
  });

  test("is one page under its canonical address, however it was found", async () => {
    const page = reply(
      200,
      '<title>Tides</title><link rel="canonical" href="/story"><meta name="date" content="2026-01-02"><p>Text.',
    );
    const { origin } = await site({ "/amp": page, "/story": page });
    expect(await find([`${origin}/amp`, `${origin}/story?utm_source=x#top`], { privateOrigins: [origin] })).toEqual([
      {
        location: `${origin}/story`,
        title: "Tides",
        date: "2026-01-02",
        retrievedAt: expect.stringMatching(/^\d{4}-.*Z$/),
        reliability: "medium",
        text: "Text.",
        snippet: false,
      },
    ]);
  });
});

describe("behind a proxy", () => {
  test("public pages go through it, and private ones nowhere", async () => {
    const inside = await serve(plain("Private."));
    const proxy = await site({ "/a": plain("Public."), "/b": redirect(`http://inside.example:${inside.port}/`) });
    const urls = ["http://news.example/a", "http://news.example/b", `http://inside.example:${inside.port}/`];
    const env = { http_proxy: `user:pass@127.0.0.1:${proxy.port}` };
    expect(await texts(urls, { env })).toEqual(["Public."]);
    expect(new Set(proxy.seen.map(({ url }) => url.host))).toEqual(new Set(["news.example"]));
    expect(proxy.seen[0]?.headers["proxy-authorization"]).toBe(`Basic ${btoa("user:pass")}`);
    expect(inside.seen).toEqual([]);
  });

  test("https is tunnelled, unless NO_PROXY names the host", async () => {
    const proxy = await serve(reply(500));
    const tunnels: unknown[] = [];
    proxy.server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await find(["https://news.example/", "https://direct.example/"], {
      env: { HTTPS_PROXY: proxy.origin, NO_PROXY: "direct.example" },
    });
    expect(tunnels).toEqual(["news.example:443"]);
  });
});

describe("a URL that the user gave", () => {
  test("may be private, redirect within its host, and be a PDF", async () => {
    const file = reply(200, pdf(pdfLine("From a PDF.", 700)), { "content-type": "application/octet-stream" });
    const { origin, port, seen } = await site({ "/": redirect("/a.pdf"), "/a.pdf": file });
    const page = await readUrl(`http://me:secret@127.0.0.1:${port}/`, settings(), NEVER);
    expect(page).toMatchObject({ location: `${origin}/a.pdf`, text: "From a PDF." });
    expect(JSON.stringify(page)).not.toContain("secret");
    expect(seen[1]?.headers.authorization).toBe(`Basic ${btoa("me:secret")}`);
  });

  test("may not redirect from a public host to a private one", async () => {
    const inside = await serve(plain("Private."));
    const env = { HTTP_PROXY: (await serve(redirect(inside.origin))).origin };
    await expect(readUrl("http://news.example/", settings({ env }), NEVER)).rejects.toThrow(
      "127.0.0.1 is a private address",
    );
    expect(inside.seen).toEqual([]);
  });

  test.each([
    ["/missing", "HTTP 404"],
    ["/empty", "holds no text"],
    ["/reset", "cannot be reached"],
  ])("%s is a usage error that names its cause", async (path, cause) => {
    const { origin } = await site({
      "/empty": reply(200, "<script>app()</script>"),
      "/reset": (response) => response.destroy(),
    });
    const error = await readUrl(origin + path, settings(), NEVER).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(cause);
  });

  test("must be http or https", async () => {
    await expect(readUrl("file:///notes.txt", settings(), NEVER)).rejects.toThrow("not an http or https URL");
  });
});

describe("publishers", () => {
  test.each([
    ["https://m.example.com/a", "https://www.example.com/b", "https://www.example.com/b"],
    ["https://example.com/a", "https://example.org/a", "https://example.com/a"],
    ["https://one.github.io/a", "https://two.github.io/a", "https://one.github.io/a"],
    ["https://blog.naver.com/a", "https://news.naver.com/a", "https://blog.naver.com/a"],
    ["https://example.com/a", "https://example.com/", "https://example.com/a"],
    ["https://example.com/a?id=1%2C2&utm_medium=x&fbclid=y#z", null, "https://example.com/a?id=1%2C2"],
  ])("%s claiming %s is cited as %s", (url, canonical, location) => {
    expect(locationOf(new URL(url), canonical, {})).toBe(location);
  });

  test.each([
    ["www.cdc.gov", "high"],
    ["www.ons.gov.uk", "high"],
    ["kdca.go.kr", "high"],
    ["abcnews.go.com", "medium"],
    ["reuters.com.example.org", "medium"],
    ["notreuters.com", "medium"],
    ["someone.medium.com", "low"],
    ["old.reddit.com", "high"],
    ["docs.example.com", "low"],
  ])("%s is %s", (host, level) => {
    expect(reliabilityOf(new URL(`https://${host}`), { "Reddit.com": "high", "example.com": "low" })).toBe(level);
  });

  test("the manual lists the table as it is", () => {
    const manual = readFileSync(new URL("../../docs/search.md", import.meta.url), "utf8");
    for (const { kind, level, domains } of PUBLISHERS) {
      expect(manual).toContain(`| ${kind} | ${level} | ${domains.replaceAll(" ", ", ")}`);
    }
  });
});
