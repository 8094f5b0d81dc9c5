import { readdirSync, readFileSync } from "node:fs";
import { minifySync, transformSync } from "rolldown/utils";
import { expect, test } from "vitest";
import { hashOf } from "../../src/record/hash.ts";
import { RULES_VERSION } from "../../src/referee/rules.ts";

/** A released version keeps its line for good. Replace a fingerprint only if no stored run could be decided otherwise. */
const FINGERPRINTS = {
  4: "36ccdc0ab17d5cfa",
};

const SOURCE = new URL("../../src/", import.meta.url);
const DECIDES = /^(referee\/|record\/fold|protocols\/\w+\/(rules|redecide)).*\.ts$/;

/** Without comments, types or layout, which decide nothing. */
function codeOf(path) {
  const { code } = transformSync(path, readFileSync(new URL(path, SOURCE), "utf8"));
  return minifySync(path, code, { compress: false, mangle: false }).code;
}

test("the rules are those of their version; if they changed, raise RULES_VERSION and add its fingerprint", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((path) => DECIDES.test(path));
  expect(files).toEqual(expect.arrayContaining(["referee/confidence.ts", "protocols/panel/rules.ts"]));
  expect(hashOf(files.sort().map(codeOf)).slice(0, 16)).toBe(FINGERPRINTS[RULES_VERSION]);
});
