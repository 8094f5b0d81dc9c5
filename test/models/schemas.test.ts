import { expect, test } from "vitest";
import { amend, PAGES, play, SAMPLES, seat, selfContained } from "../support/debates.ts";

// Anthropic's limits: on an organisation's new schemas in a minute, and on the fields of one schema.
const MOST_NEW = 20;
const MOST_OPTIONAL = 24;
const MOST_UNIONS = 16;

const three = (replies) => ({ alpha: seat("yes", replies), beta: seat("no", replies), gamma: seat("yes", replies) });
const researching = amend(({ data }) =>
  data.mayAsk && data.asked.length === 0 ? { requests: [{ action: "search", target: "Harwick ban" }] } : {},
);
const pages = [...PAGES.no, ...PAGES.yes];
const OTHERS = {
  "a closed one in Korean": SAMPLES.korean,
  "a choice of options": {
    question: "Which way should lorries take: the bridge, the ford or the ferry?",
    scripts: three({ parse: amend({ type: "decision", options: ["bridge", "ford", "ferry"] }) }),
    pages,
  },
  "an open one": {
    question: "What is known of the Harwick bridge?",
    scripts: three({ parse: amend({ shape: "open" }), draft: amend({ shape: "open" }) }),
    pages,
  },
  "one with research requests": { scripts: three({ draft: researching }), pages },
  "a review": SAMPLES.review,
  "a puzzle": { question: "Is 91 prime?", scripts: three(selfContained) },
};

const schemasOf = ({ calls }) => calls.map(({ role, body }) => [role, body.response_format.json_schema.schema]);
const first = await play({ ...SAMPLES.deadlocked, stakes: "high" });
const others = {};
for (const [name, sample] of Object.entries(OTHERS)) others[name] = await play(sample);
const all = [first, ...Object.values(others)].flatMap(schemasOf);

test("the other debates are what they are meant to be", () => {
  expect(others["an open one"].calls.some(({ data }) => data.shape === "open")).toBe(true);
  expect(others["one with research requests"].queries).toContain("Harwick ban");
});

test.each(Object.keys(OTHERS))("after one debate, %s sends no new schema for any role", (name) => {
  // The parser writes in two halves, and any other role has one schema.
  const known = [...schemasOf(first).filter(([role]) => role === "parse"), ...new Map(all.toReversed())];
  for (const sent of schemasOf(others[name])) expect(known).toContainEqual(sent);
});

test("all of them together stay within Anthropic's limits, and name no field `reasoning`", () => {
  const distinct = new Set(all.map(([, schema]) => JSON.stringify(schema)));
  expect(distinct.size).toBeLessThanOrEqual(MOST_NEW);
  for (const text of distinct) {
    const nodes = [];
    JSON.parse(text, (_, node) => nodes.push(Object(node)) && node);
    const fields = nodes.flatMap(({ properties = {}, required = [] }) =>
      Object.keys(properties).map((name) => ({ name, isOptional: !required.includes(name) })),
    );
    expect(fields.map(({ name }) => name)).not.toContain("reasoning");
    expect(fields.filter(({ isOptional }) => isOptional).length).toBeLessThanOrEqual(MOST_OPTIONAL);
    expect(nodes.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length).toBeLessThanOrEqual(MOST_UNIONS);
  }
});
