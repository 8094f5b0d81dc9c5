import { expect, test, vi } from "vitest";
import { adviceOn } from "../../src/cli/diagnosis.ts";
import { probeClis } from "../../src/models/cli/cli.ts";
import { autoSeat, checkModels } from "../../src/models/seating.ts";
import { http, KEY, listOf, serve, settingsWith } from "./server.ts";

vi.mock("../../src/models/cli/cli.ts", () => ({ probeClis: vi.fn() }));
vi.mock("../../src/models/local/library.ts", () => ({ loadRuntime: () => Promise.reject(new Error("No engine.")) }));

const cli = (name, family, state) => ({ id: `cli:${name}`, family, state, advice: `Advice on ${name}.` });
const installed = (name, family, parameter_size) => ({ name, details: { family, parameter_size } });

async function machine({ keys = [], clis = [], ollama = [] }) {
  const { url, seen } = await serve({
    "/anthropic/v1/models": listOf("claude-sonnet-5"),
    "/openai/v1/models": listOf("gpt-6-sol"),
    "/google/v1/models": http(400, { error: { message: `API key not valid: ${KEY}` } }),
    "/openrouter/v1/models": listOf("anthropic/claude-sonnet-7", "openai/gpt-6-sol", "google/gemini-3.8-flash"),
    "/nim/v1/models": listOf("maker/next-70b-instruct"),
    "/ollama/api/tags": { models: ollama },
  });
  vi.mocked(probeClis).mockResolvedValue(clis);
  const providers = ["anthropic", "openai", "google", "openrouter", "nim", "ollama"];
  const baseUrls = Object.fromEntries(providers.map((provider) => [provider, `${url}/${provider}/v1`]));
  const env = Object.fromEntries(keys.map((name) => [`${name}_API_KEY`, KEY]));
  return { settings: settingsWith({ env, baseUrls }), seen };
}

test("with nothing found, the embedded model sits", async () => {
  const { settings } = await machine({ clis: [cli("claude", "anthropic", "missing")] });
  expect(await autoSeat(settings)).toEqual(["local:auto"]);
  expect(settings.notices).toEqual([]);
});

test("whoever has only the embedded model is told how to get a stronger one", async () => {
  const { settings } = await machine({ clis: [cli("mine", "mine", "own")] });
  const [seats, checks] = [await autoSeat(settings), await checkModels(settings)];
  expect(adviceOn(seats, checks).join("\n")).toMatch(/-m cli:mine.*OPENROUTER_API_KEY.*log in.*ollama pull/s);
  expect(adviceOn(["local:auto", "openai"], checks)).toEqual([]);
});

test("each family sits once, three at most", async () => {
  const clis = [cli("claude", "anthropic", "ready"), cli("gemini", "google", "ready"), cli("llm", "llm", "ready")];
  const { settings } = await machine({ keys: ["ANTHROPIC", "OPENAI", "NVIDIA"], clis });
  expect(await autoSeat(settings)).toEqual(["anthropic:claude-sonnet-5", "openai:gpt-6-sol", "cli:gemini"]);
});

test("one OpenRouter key fills the families that are left", async () => {
  const { settings } = await machine({ keys: ["OPENAI", "OPENROUTER"] });
  expect(await autoSeat(settings)).toEqual([
    "openai:gpt-6-sol",
    "openrouter:anthropic/claude-sonnet-7",
    "openrouter:google/gemini-3.8-flash",
  ]);
});

test("a refused key, a logged-out CLI and an unsafe one are passed over with a notice", async () => {
  const clis = [cli("codex", "openai", "logged-out"), cli("copilot", "copilot", "unsafe")];
  const { settings } = await machine({ keys: ["GEMINI", "NVIDIA"], clis });
  expect(await autoSeat(settings)).toEqual(["nim:maker/next-70b-instruct"]);
  expect(settings.notices).toEqual([
    expect.stringMatching(/google.*\[key\].*GEMINI_API_KEY/),
    expect.stringContaining("Advice on codex"),
    expect.stringContaining("Advice on copilot"),
  ]);
});

test("Ollama's models sit with those of like size; cloud and embedding models never do", async () => {
  const ollama = [
    installed("tiny:latest", "smol", "360M"),
    installed("qwen2.5:7b", "qwen2", "7.6B"),
    installed("gemma3:12b", "gemma3", "12.2B"),
    installed("qwen3:30b", "qwen3moe", "30.5B"),
    installed("huge:cloud", "huge", "671B"),
    installed("big-embed:latest", "big", "40B"),
  ];
  expect(await autoSeat((await machine({ ollama })).settings)).toEqual(["ollama:qwen3:30b", "ollama:gemma3:12b"]);
  const withKey = await machine({ ollama, keys: ["OPENAI"] });
  expect(await autoSeat(withKey.settings)).toEqual(["openai:gpt-6-sol", "ollama:qwen3:30b"]);
});

test("the check reports every back end with its cure, and calls no model", async () => {
  const clis = [cli("claude", "anthropic", "ready"), cli("codex", "openai", "logged-out"), cli("mine", "mine", "own")];
  const { settings, seen } = await machine({ keys: ["OPENAI", "GEMINI", "OPENROUTER"], clis });
  settings.baseUrls.openrouter += "/wrong";
  const checks = await checkModels(settings);
  expect(Object.fromEntries(checks.map(({ name, state, detail }) => [name, `${state}: ${detail}`]))).toEqual({
    anthropic: expect.stringMatching(/^absent.*ANTHROPIC_API_KEY/),
    openai: expect.stringMatching(/^ok.*gpt-6-sol/),
    google: expect.stringMatching(/^broken.*GEMINI_API_KEY/),
    openrouter: expect.stringMatching(/^broken.*no list of models/),
    nim: expect.stringMatching(/^absent.*NVIDIA_API_KEY/),
    ollama: expect.stringMatching(/^broken.*ollama pull/),
    compat: expect.stringMatching(/^absent.*--base-url/),
    "cli:claude": expect.stringMatching(/^ok/),
    "cli:codex": "broken: Advice on codex.",
    "cli:mine": "ok: Advice on mine.",
    local: "broken: No engine.",
  });
  expect(JSON.stringify(checks)).not.toContain(KEY);
  expect(seen.filter(({ body }) => body)).toEqual([]);
});
