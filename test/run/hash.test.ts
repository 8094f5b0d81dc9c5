import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hashOf } from "../../src/record/hash.ts";

function sortKeys(_key, value) {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

test("a hash is that of the JSON with sorted keys, which stored journals rest on", () => {
  const odd = [
    JSON.parse('{"b":1,"__proto__":{"z":1,"a":2},"10":3,"9":4,"toJSON":{"z":1,"a":2}}'),
    { when: new Date(0), gone: undefined, list: [undefined, Number.NaN] },
  ];
  for (const value of [...odd, ...fc.sample(fc.jsonValue({ stringUnit: "binary" }), { seed: 1, numRuns: 300 })])
    expect(hashOf(value)).toBe(createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex"));
});
