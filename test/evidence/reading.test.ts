import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { passagesOf } from "../../src/evidence/text/passages.ts";
import { query, workspace } from "./folders.ts";

const ask = (evidence, text, more = {}) => evidence.search({ ...query(text), ...more }, new AbortController().signal);
const texts = ({ excerpts }) => excerpts.map(({ text }) => text);
const places = ({ excerpts }) => excerpts.map(({ origin, position }) => ({ location: origin.location, position }));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const release = (version) =>
  `## Version ${version}\n\n${times(20, (item) => `- ${item === 7 ? "Retired" : "Tuned"} valve v${version.replaceAll(".", "")}n${item} of the boiler.`).join("\n")}`;
const LOG = ["1", "2"].flatMap((major) => times(10, (minor) => release(`${major}.${minor}.0`))).join("\n\n");
const GUIDE = `# Upgrading\n\n${times(80, (n) => `Paragraph ${n} tells of the weather, at a length that is enough for it to stand alone as a passage of prose.`).join("\n\n")}

Back up first. Observe the following incompatibilities:

${times(31, (n) => `- Knob k${n} is gone.`).join("\n")}

That is all.`;
const FILES = { "d/log.md": LOG, "d/guide.md": GUIDE, "d/한.md": 'Привет, МИР. 환불은 a[0]*?\\ "q" 입니다.' };
const attachments = Object.entries(FILES).map(([name, text]) => ({ name, text }));

describe.each([
  ["files", () => workspace(FILES).open(["d"])],
  ["uploads", () => workspace().open([], { attachments })],
])("in %s", (_, open) => {
  test("a hit on a heading brings its list, in order, each item a passage", async () => {
    const found = await ask(await open(), "What is new in 2.3.0?", { read: 1500 });
    expect(
      texts(found)
        .slice(0, 20)
        .map((text) => /v230n(\d+)/.exec(text)?.[1]),
    ).toEqual(times(20, String));
    expect(found.excerpts[0].origin.title).toBe("log.md");
    expect(found.matched).toMatchObject([{ location: "d/log.md", heading: "Version 2.3.0", read: true }]);
  });

  test("a hit on a lead-in brings what follows it, and each item says what it is one of", async () => {
    const items = texts(await ask(await open(), "incompatibilities", { read: 2500 })).filter((text) =>
      /Knob/.test(text),
    );
    expect(items).toHaveLength(31);
    expect(items[30]).toBe("## Observe the following incompatibilities:\n\n- Knob k30 is gone.");
  });

  test("scattered items beat a few whole sections, and the rest is known to be unread", async () => {
    const found = await ask(await open(), "What was retired in 2.x?", { read: 800 });
    expect(texts(found).filter((text) => /Version 2.*Retired/s.test(text))).toHaveLength(10);
    expect(found.matched.map(({ heading, read }) => [heading[8], read])).toEqual(times(10, () => ["2", false]));
  });

  test("sources that fit come whole, whatever is asked", async () => {
    const found = await ask(await open(), "zebra", { read: 100_000 });
    expect(found.excerpts).toHaveLength(attachments.flatMap(({ name, text }) => passagesOf(name, text)).length);
  });

  test("finds exact text in any case, over lines and passages", async () => {
    const evidence = await open();
    const find = async (text) =>
      (await ask(evidence, text, { kind: "find", read: 3000 })).matched.map((m) => m.heading);
    expect(await find("V230N7 of")).toEqual(["Version 2.3.0"]);
    expect(await find("v230n7 of the boiler. - tuned")).toEqual(["Version 2.3.0"]);
    for (const text of ["привет, мир", 'a[0]*?\\ "Q"', "불은"]) expect(await find(text)).toEqual(["한.md"]);
    for (const text of ["v230n7 boiler", "a[1]*", "v*n7", " "]) expect(await find(text)).toEqual([]);
  });

  test("opens a section and reads on, past what was read", async () => {
    const evidence = await open();
    const at = { location: "d/log.md", section: 20 };
    const first = await ask(evidence, "", { kind: "open", at, read: 600 });
    const second = await ask(evidence, "", { kind: "open", at, read: 2000, skip: places(first) });
    const positions = [...places(first), ...places(second)].map(({ position }) => position);
    expect(positions).toEqual(times(positions.length, (n) => 20 + n));
    expect(positions.length).toBeGreaterThan(40);
    expect([first, second].map(({ matched }) => matched[0].read)).toEqual([false, true]);
  });

  test("keeps to the budget, and a passage is the same however it is reached", async () => {
    const evidence = await open();
    const all = await ask(evidence, "", { read: 100_000 });
    const request = fc.record({
      kind: fc.constantFrom("search", "find", "open"),
      text: fc.constantFrom("retired", "knob", "1.4.0", "weather"),
      at: fc.record({ location: fc.constantFrom("d/log.md", "d/guide.md"), position: fc.nat(500) }),
      read: fc.option(fc.nat(12_000), { nil: undefined }),
      skip: fc.subarray(places(all)),
    });
    await fc.assert(
      fc.asyncProperty(request, async (more) => {
        const found = await ask(evidence, "", more);
        expect(texts(found).join("").length).toBeLessThanOrEqual(more.read ?? 12_000);
        const key = ({ location, position }) => `${location} ${position}`;
        const keys = [...places(found), ...more.skip].map(key);
        expect(new Set(keys).size).toBe(keys.length);
        const known = new Map(places(all).map((place, index) => [key(place), all.excerpts[index].text]));
        expect(places(found).map((place) => known.get(key(place)))).toEqual(texts(found));
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  test.each(["search", "find", "open"])("%s never returns a barred source", async (kind) => {
    const more = { kind, read: 100_000, at: { location: "d/log.md" }, except: [{ location: "d/log.md", sketch: [] }] };
    expect(texts(await ask(await open(), "boiler", more)).join()).not.toContain("boiler");
  });
});

test("a request to read more reaches no service, and only the pages that it names", async () => {
  const url = "https://pumps.example/log";
  const search = vi.fn(async () => [{ url, text: LOG }]);
  const evidence = await workspace({ "private.md": "Unlisted." }).open([], { search });
  await ask(evidence, "boiler");
  for (const kind of ["search", "find", "open"]) {
    const more = { kind, outward: "", topics: ["boiler"], read: 2000, at: { location: url } };
    expect(texts(await ask(evidence, "boiler", more))).toEqual([]);
    expect(texts(await ask(evidence, "boiler", { ...more, pages: [url] })).length).toBeGreaterThan(19);
  }
  for (const location of ["https://pumps.example/other", "private.md"]) {
    expect(texts(await ask(evidence, "", { kind: "open", outward: "x", at: { location }, pages: [location] }))).toEqual(
      [],
    );
  }
  expect(search).toHaveBeenCalledTimes(1);
});

test("two texts of one address keep their own positions", async () => {
  const search = async (text) => [{ url: "https://a.example/", text: `Otters like ${text}.` }];
  const evidence = await workspace().open([], { search });
  const skip = places(await ask(evidence, "otters", { outward: "fish" }));
  expect(texts(await ask(evidence, "otters", { outward: "crabs", read: 500, skip }))).toEqual(["Otters like crabs."]);
});

test.each([
  [
    "a.py",
    "import os\n\nclass A:\n    x = 1\n\n    @cached\n    def f(\n        self,\n    ):\n        return '''\ntext'''\n\n    def g(self):\n        pass\n",
    [
      ["", 1],
      ["A", 3],
      ["A.f", 6],
      ["A.g", 13],
    ],
  ],
  [
    "a.ts",
    "/** Doc. */\nexport const f = (a) => {\n  if (a) {\n    g();\n  }\n};\nclass B {\n  async h(a: T): Promise<U> {\n    g();\n  }\n}",
    [
      ["f", 1],
      ["B", 7],
      ["B.h", 8],
    ],
  ],
  [
    "a.go",
    "func (s *S) Run() error {\n\treturn nil\n}\n\nfunc stop() {\n}",
    [
      ["Run", 1],
      ["stop", 5],
    ],
  ],
  [
    "a.c",
    "static int\nadd(int a,\n    int b)\n{\n  return a;\n}\nchar *name(void) {\n  return 0;\n}",
    [
      ["", 1],
      ["add", 2],
      ["name", 7],
    ],
  ],
])("the sections of %s are its functions", (name, code, expected) => {
  const openings = passagesOf(name, code).filter(({ position, section }) => position === section);
  expect(openings.map(({ heading, range }) => [heading, range.first])).toEqual(expected);
});

describe("the code around a change", () => {
  const shop = (line) => ({
    "shop/price.py": `def other():\n    return 0\n\n\ndef net_price(item):\n    total = item.cost\n    ${line}\n`,
    "shop/money.py": "def to_cents(amount):\n    return amount * 100\n\n\ndef unrelated():\n    return 1\n",
    "shop/bill.py": "from price import net_price\n\n\ndef bill(item):\n    return f'{net_price(item)}'\n",
    "shop/notes.md": "net_price is documented here.",
  });
  const diff =
    "--- a/price.py\n+++ b/price.py\n@@ -6,2 +6,2 @@\n     total = item.cost\n-    return total\n+    return to_cents(total)\n";
  const related = async (files, text) =>
    (await ask(await workspace(files).open(["shop"]), text, { kind: "related", read: 5000 })).excerpts.map(
      (e) => e.lines,
    );

  test.each(["return total", "return to_cents(total)"])(
    "is the function, its caller and its callee, at %j",
    async (line) => {
      expect(await related(shop(line), diff)).toEqual(["shop/price.py:5-7", "shop/bill.py:4-5", "shop/money.py:1-2"]);
    },
  );

  test("is found for plain code too", async () => {
    const lines = await related(shop("return total"), "def net_price(x):\n    return to_cents(x)");
    expect(lines).toEqual(expect.arrayContaining(["shop/bill.py:4-5", "shop/money.py:1-2"]));
  });
});

test("C# and C++ are not C", async () => {
  const evidence = await workspace({ "d/a.md": "C is old.", "d/b.md": "C# is newer.", "d/z.md": "C++ is big." }).open([
    "d",
  ]);
  for (const name of ["C", "C#", "C++"])
    expect(texts(await ask(evidence, name))).toEqual([expect.stringContaining(`${name} is`)]);
});
