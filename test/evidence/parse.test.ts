import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { dayOf } from "../../src/evidence/parse/date.ts";
import { parseBytes } from "../../src/evidence/parse/parse.ts";
import { find, workspace } from "./folders.ts";
import { shown } from "./parse-support.ts";

const html = (source: string, options = {}) => parseBytes(Buffer.from(source), "html", options);
const textOf = async (source: string) => (await html(source)).text;
const STORY = "The harbour gauge has recorded every tide since the pier was built, and its record is public. "
  .repeat(4)
  .trim();
const LINKS = Array.from({ length: 12 }, (_, i) => `<li><a href="/${i}">Another story, number ${i}</a></li>`).join("");
/** 한글 in CP949, then 똠, which EUC-KR proper lacks. */
const CP949 = Buffer.from([0xc7, 0xd1, 0xb1, 0xdb, 0x8c, 0x63]);

describe("HTML", () => {
  test("keeps an article and what it says about itself, and drops the site around it", async () => {
    const page = await html(
      `<html><head><title>Tides</title><link rel="canonical" href="/tides">
       <meta property="article:published_time" content="2026-03-01T23:30:00-08:00"></head>
       <body><nav>Home</nav><div class="sidebar"><ul>${LINKS}</ul></div>
       <article><p>${STORY}</p><h2>Spring tides</h2><p>${STORY}</p></article><footer>All rights reserved</footer>`,
      { url: "https://news.example/a?x=1" },
    );
    expect(page).toEqual({
      title: "Tides",
      date: "2026-03-01",
      canonical: "https://news.example/tides",
      unread: [],
      text: `${STORY}\n\n## Spring tides\n\n${STORY}`,
    });
  });

  test("keeps all of a plain document, with or without a body tag", async () => {
    const text = await textOf(`<h1>Policy</h1><div><p>${STORY}</div><div class="comment">Limit: 5.</div>Signed`);
    expect(text).toBe(`# Policy\n\n${STORY}\n\nLimit: 5.\n\nSigned`);
  });

  test("keeps a page that is one form, or that hides its body until it loads", async () => {
    expect(
      await textOf(`<body style="display:none"><ul>${LINKS}</ul><form><p>${STORY}</p><p>${STORY}</p></form>`),
    ).toContain(STORY);
  });

  test.each([
    "<script>SECRET</script>",
    "<!-- SECRET -->",
    "<template><p>SECRET</p></template>",
    "<p hidden>SECRET</p>",
    '<p aria-hidden="true">SECRET</p>',
    '<div style="color: red; DISPLAY : none !important"><p>SECRET<br>SECRET</p></div>',
    '<span style="font-size:0px">SECRET</span>',
    '<span style="opacity:0">SECRET</span>',
    '<p style="position:absolute;left:-9999px">SECRET</p>',
    '<p class="a note">SECRET</p><style>.x, .note { visibility: hidden }</style>',
    '<div role="navigation">SECRET</div>',
    "<del>SECRET</del>",
    '<span style="text-decoration: underline line-through red">SECRET</span>',
    '<span class="text-decoration-line-through">SECRET</span>',
    "<style>.price > em { text-decoration-line: line-through } em { text-decoration: none }</style><p class=price><em>SECRET</em></p>",
    "<style>@media screen { [data-old] { text-decoration: line-through } a::after { text-decoration: line-through } }</style><p data-old>SECRET</p>",
    "N\u0336O\u0336",
    "\u{e0053}\u200b\u001b",
  ])("%j is no evidence", async (hidden) => {
    expect(await textOf(`<p>Before.</p>${hidden}<p>After.</p>`)).toBe("Before.\n\nAfter.");
  });

  test.each([
    '<p style="opacity:0.9;font-size:0.8em">Seen</p>',
    '<style>@media print { .a { display: none } }</style><p class="a">Seen</p>',
    '<style>.tab { display: none } .tab.open { display: block }</style><p class="tab open">Seen</p>',
    '<p class="hidden md:block">Seen</p>',
    '<style>.a.now { text-decoration: none } .a { text-decoration: line-through }</style><p class="a now">Seen</p>',
  ])("%j is visible", async (source) => {
    expect(await textOf(source)).toBe("Seen");
  });

  test("a table's row names its columns", async () => {
    const text = await textOf("<table><tr><th>Port<th>Range<tr><td>North<td>4 m<tr><td>South<td>2 m</table>");
    expect(text).toBe("Port: North | Range: 4 m\n\nPort: South | Range: 2 m");
  });

  test("code is fenced, so that a comment in it heads nothing", async () => {
    const page = `<h1>Setup</h1><h2>Linux</h2><pre><span class="comment"># never do this</span><br>rm x\n\`\`\`</pre><p># 1 tip: ${STORY}</p><p>${STORY}</p>`;
    expect(await textOf(page)).toContain("````\n# never do this\nrm x\n```\n````\n\n\\# 1 tip");
    const [last] = await find(
      await workspace({ "a.html": `${page}<p>Reboot afterwards.</p>` }).open(["a.html"]),
      "reboot",
    );
    expect(last.text).toMatch(/^## Linux\n\n[^#]*Reboot afterwards\.$/);
  });

  test("list items have their numbers, and a formula its signs", async () => {
    expect(
      await textOf(
        "<ol start=4><li><p>Pay<ol type=i><li>now<li value=9>later</ol><li><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></ol>",
      ),
    ).toBe("4. Pay\n\ni. now\n\nix. later\n\n5. 1/2");
  });

  test("a page of the user's own keeps its asides, and any page its warnings", async () => {
    const page = `<ul>${LINKS}</ul><article><p>${STORY}</p><p>${STORY}</p><aside>Never on Sundays.</aside></article>
      <div><aside class="admonition"><p>Not in a storm.</p></aside></div>`;
    const url = "https://port.example/";
    for (const text of [(await shown("a.html", page)).join(), (await html(page, { url, isGiven: true })).text]) {
      expect(text).toMatch(/Never on Sundays.*Not in a storm/s);
      expect(text).not.toContain("Another story");
    }
    expect((await html(page, { url })).text).toMatch(/public\.\n\nNot in a storm\.$/);
  });

  test.each([
    ["<h1>Shop</h1><p>You need to enable JavaScript to run this app.", "JavaScript"],
    ["<p>Just a moment...<p>Enable JavaScript and cookies to continue", "JavaScript"],
    ["<h1>Your choices</h1><p>We use cookies to improve our site. See our privacy policy for more.", "cookies"],
    ["<h1>Sign in</h1><form><label>E-mail</label><label>Password</label></form><p>© 2025 Port", "a login"],
    ["<p>로그인이 필요한 서비스입니다.", "a login"],
    ["<p>Verifying you are human. This may take a few seconds.", "proof of a human"],
  ])("%j is not read", async (page, demand) => {
    await expect(html(page)).rejects.toThrow(`only asks for ${demand}`);
  });

  test.each([
    "Please sign in to see your order. Returns take a week.",
    `${STORY} This site uses cookies.`,
    "Please log in. Limit: 5",
  ])("%j says more, and is read", async (text) => {
    expect(await textOf(`<p>${text}`)).toBe(text);
  });

  test("powers and footnote marks do not join a number", async () => {
    expect(await textOf('<p>10<sup>6</sup> by 2020<sup><a href="#n">3</a></sup>, if a &lt;b&gt;')).toBe(
      "10^6 by 2020, if a <b>",
    );
  });

  test.each([
    ['<div style="font-size:0px">SECRET<p style="font-size:13px">Rent is <b>due</b>.</p></div>', "Rent is due."],
    [
      '<style>.row{font-size:0}.row .cell{font-size:1rem}</style><div class="row"><i>SECRET</i><p class="cell">Due.</div>',
      "Due.",
    ],
    ['<p>Due.<span style="font-size:0"><b style="font-size:2em">SECRET</b></span>', "Due."],
    [
      '<h3><button aria-expanded="false">Can I cancel?</button></h3><p>No.<button>Copy</button>',
      "### Can I cancel?\n\nNo.",
    ],
    ['<style media="(max-width:600px)">.wide{display:none}</style><p class="wide">Due.', "Due."],
    ["<p>Staff must log in with a password of 14 letters.", "Staff must log in with a password of 14 letters."],
    [`<h1>Vendors</h1><ul>${'<li><a href="/a">Acme</a>'.repeat(3)}</ul>`, "# Vendors\n\nAcme\n\nAcme\n\nAcme"],
  ])("keeps what a person sees of %s", async (source, text) => {
    expect(await textOf(source)).toBe(text);
  });

  test("takes its date from structured data or a byline, never from a date in the story", async () => {
    expect((await html('<script type="application/ld+json">{"datePublished":"2025-02-03"}</script>')).date).toBe(
      "2025-02-03",
    );
    expect((await html('<p class="byline"><time datetime="2025-02-04">x</time>')).date).toBe("2025-02-04");
    expect((await html('<p>It sank <time datetime="1912-04-15">then</time>')).date).toBeNull();
  });

  test("reads deep nesting, and refuses it past the limit", async () => {
    expect(await textOf(`<ul>${LINKS}</ul>${"<div>".repeat(1500)}${STORY}`)).toContain(STORY);
    await expect(html("<div>".repeat(100_000))).rejects.toThrow("nested more than 2000 deep");
    await expect(html("<br>".repeat(300_001))).rejects.toThrow("more than 300000 elements");
  });
});

describe("encodings", () => {
  test("CP949 is read when the page or its header declares it", async () => {
    const declared = Buffer.concat([Buffer.from('<meta charset="euc-kr"><p>'), CP949]);
    expect((await parseBytes(declared, "html")).text).toBe("한글똠");
    expect((await parseBytes(CP949, "text", { contentType: "text/plain; charset=EUC-KR" })).text).toBe("한글똠");
  });

  test.each(["utf8", "utf16le"] as const)("a byte-order mark selects %s", async (encoding) => {
    expect((await parseBytes(Buffer.from("\ufeff조수\r\ntide", encoding), "text")).text).toBe("조수\ntide");
  });

  test("text is UTF-8 even if it quotes a meta tag", async () => {
    const source = '<meta charset="latin1"> 조수';
    expect((await parseBytes(Buffer.from(source), "text")).text).toBe(source);
  });
});

describe("the pool", () => {
  const heavy = `<p><a href="/x">${STORY}</a></p>`.repeat(20_000);

  test("ends a job that is out of time or aborted, and goes on with the others", async () => {
    const controller = new AbortController();
    const results = Promise.allSettled([
      html(heavy, { timeoutMs: 20 }),
      html(heavy, { signal: controller.signal }),
      ...["a", "b", "c", "d", "e"].map(textOf),
    ]);
    controller.abort(new Error("stopped"));
    expect(
      (await results).map((result) => (result.status === "fulfilled" ? result.value : result.reason.message)),
    ).toEqual(["parsing it took more than 0.02 s", "stopped", ..."abcde"]);
  });

  test("leaves the caller's bytes intact", async () => {
    const bytes = new TextEncoder().encode("<p>Kept");
    await parseBytes(bytes, "html");
    expect(bytes).toHaveLength(7);
  });

  test("keeps a process alive for a job, and no longer", async () => {
    const script = `const { parseBytes } = await import("${new URL("../../dist/evidence/parse/parse.js", import.meta.url)}");
      for (const word of ["one", "two"]) console.log((await parseBytes(Buffer.from(word), "html")).text);`;
    const output = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      env: {},
      timeout: 40_000,
    });
    expect(output).toEqual({ stdout: "one\ntwo\n", stderr: "" });
  });
});

test.each([
  ["2026-03-01T23:30:00-08:00", "2026-03-01"],
  ["2026년 3월 1일", "2026-03-01"],
  ["Sun, 01 Mar 2026 09:00:00 GMT", "2026-03-01"],
  ["March 1, 2026", "2026-03-01"],
  ["2026-02-30", null],
  ["03/04/2026", null],
  ["0001-01-01T00:00:00Z", null],
  ["2026", null],
])("the day of %s is %s", (written, day) => {
  expect(dayOf(written)).toBe(day);
});
