import { describe, expect, test } from "vitest";
import { estimateTokens } from "../../src/models/tokens.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { amend, PAGES, play, QUESTION, SAMPLES, seat } from "../support/debates.ts";
import { listedAs, refuse, world } from "./world.ts";

const { scripts } = SAMPLES.easy;
const failing = (fails) => ({
  intercept: async (call, response) => fails(call) && refuse(response, 402, "The account is empty."),
});

/** The warning is on the report's first screen, beside the confidence. */
function expectOpensWith(verdict, warning) {
  const lines = renderTerminal(verdict, { length: "brief", width: 100, color: false, rows: null }).split("\n");
  expect(lines.slice(0, 30).join(" ").replace(/\s+/g, " ")).toMatch(warning);
}

describe("failure never passes as success", () => {
  test("a lost debater abstains, and stays in the count", async () => {
    const { verdict } = await play({ scripts, server: failing(({ model }) => model === "gamma") });
    expect(verdict.seats.find(({ model }) => model === "compat:gamma")).toMatchObject({ lost: true, lastStance: null });
    expect(verdict.confidence).toMatchObject({ level: "MEDIUM", agreement: 67 });
    expectOpensWith(verdict, /compat:gamma was lost.*The account is empty/);
  });

  test("one survivor's answer is LOW", async () => {
    const { verdict } = await play({ scripts, server: failing(({ model }) => model !== "beta") });
    expect(verdict).toMatchObject({ stopReason: "too-few-seats", confidence: { level: "LOW", agreement: 33 } });
  });

  test.each(["colosseum", "panel"])("when every reply is an apology, a %s run fails", async (protocol) => {
    const sorry = { replies: new Proxy({}, { get: () => () => "I'm sorry, I can't help with that." }) };
    const run = play({ scripts: { alpha: sorry, beta: sorry, gamma: sorry }, protocol });
    await expect(run).rejects.toThrow(/no usable reply.*I'm sorry/);
  });

  test("sources that are invented after an empty search are shown nowhere", async () => {
    const claims = [{ passages: ["P1"], text: "It reopened, says https://invented.example/news.", kind: "fact" }];
    const inventor = seat("yes", { draft: amend({ claims }), judge: amend({ sentences: claims }) });
    const { verdict } = await play({ scripts: { alpha: inventor, beta: inventor, gamma: inventor }, pages: [] });
    expect(verdict).toMatchObject({ outcome: "unverified", confidence: { level: "LOW" }, sources: [], passages: [] });
    expect(JSON.stringify(verdict)).not.toContain("invented.example");
  });

  test("a tie is no consensus", async () => {
    const pages = [...PAGES.yes, ...PAGES.no];
    const { verdict } = await play({ scripts: { alpha: seat("yes"), beta: seat("no") }, pages });
    expect(verdict).toMatchObject({ outcome: "conditional", stance: null, confidence: { level: "LOW" } });
    expect(verdict.stopReason).not.toMatch(/consensus|agree/);
  });
});

describe("no job is a single point of failure", () => {
  test.each([
    ["judge", ["judge"]],
    ["clerk", ["support", "bearing"]],
    ["parser", ["parse"]],
  ])("a lost %s is replaced, and the report opens with that", async (job, roles) => {
    const server = failing(({ model, role }) => model === "alpha" && roles.includes(role));
    const { verdict, calls } = await play({ scripts, server });
    expect(verdict).toMatchObject({ outcome: "decided", stance: "yes" });
    expect(calls.some(({ model, role, answered }) => model === "beta" && role === roles[0] && answered)).toBe(true);
    expectOpensWith(verdict, new RegExp(`compat:alpha failed as ${job}.*The account is empty`));
  });

  test("when every judge only apologises, the answer comes from the record", async () => {
    const sorry = seat("yes", { judge: () => "I'm sorry." });
    const { verdict } = await play({ scripts: { alpha: sorry, beta: sorry, gamma: sorry } });
    expect(verdict).toMatchObject({ outcome: "decided", stance: "yes", confidence: { level: "MEDIUM" } });
    expectOpensWith(verdict, /No judge could be heard/);
  });
});

test("weak evidence scores above none", async () => {
  const pages = PAGES.yes.map((page, index) => ({ ...page, url: `https://reddit.com/${index}` }));
  const [weak, none] = [await play({ scripts, pages }), await play({ scripts, pages: [] })];
  expect(weak.verdict.scores.evidence).toBeGreaterThan(none.verdict.scores.evidence);
  expect(weak.verdict.scores.final).toBeGreaterThan(none.verdict.scores.final);
  expect(weak.verdict.confidence.level).toBe("MEDIUM");
});

describe("a small context", () => {
  const long = (index) =>
    `The Harwick bridge reopened to lorries in lane ${index}, ${`after test ${index}${index} of span ${index}-7 (12,345 kg), `.repeat(10)}as planned.`;
  const texts = Array.from({ length: 30 }, (_, index) => long(index));

  async function within(tokens, more) {
    const { server, options, ...open } = await world();
    const baseUrl = await listedAs(server, { context_length: tokens });
    const verdict = await (await open.engine()).ask(QUESTION, { ...options, baseUrl, ...more });
    for (const { system, prompt, body } of server.calls)
      expect(estimateTokens(system + prompt) + (body.max_tokens ?? body.max_completion_tokens)).toBeLessThan(tokens);
    expect(verdict.seats.filter(({ lost }) => lost)).toEqual([]);
    return verdict;
  }

  test("gets fewer passages, and the report says so", async () => {
    const search = async () => texts.map((text, index) => ({ url: `https://site${index}.example/`, text }));
    const verdict = await within(3000, { search });
    expect(verdict.outcome).toBe("decided");
    expectOpensWith(verdict, /left out of prompts to fit the context/);
  });

  test("gets part of the material, which makes the verdict LOW", async () => {
    const verdict = await within(4096, { search: "none", material: [{ name: "plan.md", text: texts.join("\n\n") }] });
    expect(verdict.confidence.level).toBe("LOW");
    expectOpensWith(verdict, /Only \d+ of the \d+ passages under review/);
  });

  test("that cannot hold the question fails with the cause", async () => {
    await expect(within(600, {})).rejects.toThrow(/the context of compat:alpha holds 600/);
  });
});
