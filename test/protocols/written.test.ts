import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sentencesIn } from "../../src/protocols/common/written.ts";
import { cellsOf, withoutStress } from "../../src/record/answer-text.ts";

const pieces = (markdown) =>
  sentencesIn(markdown).map(({ form, text, covers, passages }) => [form, text, ...covers, ...passages].join("|"));
const texts = (markdown) => sentencesIn(markdown).map(({ text }) => text);

describe("an answer in Markdown", () => {
  test("is taken apart in its forms, each piece with its grounds", () => {
    const markdown = `# A title

**Move now.** The disk is full [C1]. It grows daily [P2][P3].

## Steps
1. Back up [own].
   \`\`\`sh
   tar c data [P1]
   \`\`\`
   Keep it [P4].
2. Check:
   - the keys [P5-P7]

| Old | New |
|---|---|
| a [P8] | b [C2; P9] |

> It is full. [P1]`;
    expect(pieces(markdown)).toEqual([
      "lead|**Move now.** The disk is full.|C1",
      "lead|It grows daily.|P2|P3",
      "heading|Steps",
      "step|Back up.",
      "subcode|tar c data [P1]",
      "sentence|Keep it.|P4",
      "step|Check:",
      "subitem|the keys|P5|P6|P7",
      "columns|Old | New",
      "row|a | b|C2|P8|P9",
      "paragraph|It is full.|P1",
    ]);
  });

  test.each([
    ["It rose [P1], so it broke. Then it fell [P2].", ["It rose, so it broke.", "Then it fell."]],
    ["It rose. [P1] `x` fell. [P2]", ["It rose.", "`x` fell."]],
    ["**It rose [P1].** It fell [P2].", ["**It rose.**", "It fell."]],
    ["**It rose. [P1] It fell.** [P2]", ["**It rose. It fell.**"]],
    ["It says “no.” [P1] It fell [P2].", ["It says “no.”", "It fell."]],
    ["올랐습니다[P1]. 내렸습니다.[P2]", ["올랐습니다.", "내렸습니다."]],
    ["Use `a[P1]` and <b>__init__</b> [P2].", ["Use `a[P1]` and <b>__init__</b>."]],
  ])("ends a piece with the sentence that its grounds stand in: %s", (markdown, expected) => {
    expect(texts(markdown)).toEqual(expected);
  });

  test("holds words with no grounds to be a claim of fact, so that they fail", () => {
    const kinds = sentencesIn("A [P1]. B [from P1]. C [own]. D.\n\nThese are gone:").map(({ kind }) => kind);
    expect(kinds).toEqual(["fact", "reasoning", "reasoning", "fact", "reasoning"]);
  });

  test("loses no word and no ground, wherever they stand", () => {
    const token = fc.constantFrom("word", "Word.", "**bold**", "**Bold.**", "[P1]", "[P2].", "(aside)", "`a. B`", ",");
    fc.assert(
      fc.property(fc.array(token, { maxLength: 20 }), (tokens) => {
        const line = `Start ${tokens.join(" ")}`;
        const sentences = sentencesIn(line);
        const squeezed = (text) => text.replace(/\[P\d\]|\s/g, "");
        expect(squeezed(sentences.map(({ text }) => text).join(""))).toBe(squeezed(line));
        expect(new Set(sentences.flatMap(({ passages }) => passages))).toEqual(new Set(line.match(/P\d/g)));
      }),
      { seed: 7 },
    );
  });

  test("keeps stars and bars that are code or arithmetic", () => {
    expect(withoutStress("**Pass `**kw`** to 2**3 or 4**5")).toEqual({
      text: "Pass `**kw` to 2**3 or 4**5",
      stress: [[0, 11]],
    });
    expect(cellsOf("`a | b` | c")).toEqual(["`a | b`", "c"]);
  });
});
