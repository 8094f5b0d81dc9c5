import { HOSTED, type HostedName, keyNameOf } from "../common/providers.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import { familyOf } from "./cli/family.ts";
import type { ModelSettings } from "./model.ts";
import { openModel } from "./open.ts";
import { installedModels, OllamaAbsent } from "./providers/ollama.ts";

export interface ModelCheck {
  name: string;
  state: "ok" | "absent" | "broken";
  detail: string;
}

interface Candidate {
  spec: string;
  family: string;
}

const SEATS = 3;
const MAKERS = ["anthropic", "openai", "google"] as const;
/** From this many billion parameters, an Ollama model may sit beside hosted ones. */
const PEER_BILLIONS = 20;
/** Among Ollama's models, none is seated beside one this many times its size. */
const SIZE_RATIO = 3;

/** Up to three models of different families and like strength, else the embedded one. Spends and installs nothing. */
export async function autoSeat(settings: ModelSettings): Promise<string[]> {
  const seated = new Map<string, string>();
  // In order of preference. A source is tried only while a seat is free.
  const sources = [
    async () => (await Promise.all(MAKERS.map((maker) => fromKey(maker, settings)))).flat(),
    () => fromClis(settings),
    () => fromKey("openrouter", settings),
    () => fromKey("nim", settings),
    () => fromOllama(settings, seated.size > 0 ? PEER_BILLIONS : 0),
  ];
  for (const source of sources) {
    for (const { family, spec } of await source()) if (!seated.has(family)) seated.set(family, spec);
    if (seated.size >= SEATS) break;
  }
  return seated.size > 0 ? [...seated.values()].slice(0, SEATS) : ["local:auto"];
}

async function fromKey(provider: HostedName, settings: ModelSettings): Promise<Candidate[]> {
  if (!keyNameOf(provider, settings)) return [];
  try {
    if (provider === "openrouter") return await (await import("./providers/openrouter.ts")).defaultsByFamily(settings);
    const { id } = await openModel(provider, settings);
    // NIM names its models MAKER/NAME.
    return [{ spec: id, family: /^nim:(.+)\//.exec(id)?.[1] ?? provider }];
  } catch (error) {
    return passOver(provider, error, settings);
  }
}

async function fromClis(settings: ModelSettings): Promise<Candidate[]> {
  // The user's own commands sit only when named, so they need no notice.
  const own = Object.keys(settings.commands).map((name) => `cli:${name}`);
  const probes = (await probe(settings)).filter(({ id }) => !own.includes(id));
  for (const { id, state, advice } of probes) {
    if (state === "logged-out" || state === "unsafe") settings.notify(`Passing over ${id}. ${advice}`);
  }
  return probes.filter(({ state }) => state === "ready").map(({ id, family }) => ({ spec: id, family }));
}

async function fromOllama(settings: ModelSettings, leastBillions: number): Promise<Candidate[]> {
  try {
    // A cloud model would send the text to a service that the user did not choose.
    const models = (await installedModels(settings)).filter(({ cloud }) => !cloud);
    const least = Math.max(leastBillions, (models[0]?.billions ?? 0) / SIZE_RATIO);
    return models
      .filter(({ billions }) => billions >= least)
      .map(({ name, family }) => ({ spec: `ollama:${name}`, family: familyOf(name) ?? family }));
  } catch (error) {
    return error instanceof OllamaAbsent ? [] : passOver("ollama", error, settings);
  }
}

function passOver(provider: string, error: unknown, settings: ModelSettings): [] {
  if (!(error instanceof UsageError)) throw error;
  settings.notify(`Passing over ${provider}. ${error.message}`);
  return [];
}

async function probe(settings: ModelSettings) {
  return (await import("./cli/cli.ts")).probeClis(settings);
}

/** Each back end, whether it works and what to do if not. Spends and installs nothing. */
export async function checkModels(settings: ModelSettings): Promise<ModelCheck[]> {
  const [clis, ...servers] = await Promise.all([
    probe(settings),
    ...(Object.keys(HOSTED) as HostedName[]).map((provider) =>
      keyNameOf(provider, settings)
        ? checkServer(provider, settings)
        : absent(provider, `Set ${HOSTED[provider].keyNames[0]} to use it.`),
    ),
    checkServer("ollama", settings),
    settings.baseUrls.compat ? checkServer("compat", settings) : absent("compat", "Add --base-url to use it."),
  ]);
  const states = { ready: "ok", own: "ok", missing: "absent", "logged-out": "broken", unsafe: "broken" } as const;
  return [
    ...servers,
    ...clis.map(({ id, state, advice }) => ({ name: id, state: states[state], detail: advice })),
    await checkEmbedded(settings),
  ];
}

function absent(name: string, detail: string): ModelCheck {
  return { name, state: "absent", detail };
}

async function checkServer(name: string, settings: ModelSettings): Promise<ModelCheck> {
  try {
    const notices: string[] = [];
    const { id, billing, contextTokens } = await openModel(name, { ...settings, notify: (line) => notices.push(line) });
    // A hosted provider gives notice only when it could check nothing.
    if (name in HOSTED && notices.length > 0) return { name, state: "broken", detail: notices.join(" ") };
    const caveat = name === "nim" ? " Only a real call can try its key." : "";
    return { name, state: "ok", detail: `Default: ${id} (${billing}, context of ${contextTokens} tokens).${caveat}` };
  } catch (error) {
    return { name, state: error instanceof OllamaAbsent ? "absent" : "broken", detail: messageOf(error) };
  }
}

async function checkEmbedded(settings: ModelSettings): Promise<ModelCheck> {
  const { findRuntime, llamaFor } = await import("./runtime/runtimes.ts");
  if (llamaFor().runsHere && !findRuntime(llamaFor(), settings.home))
    return { name: "local", state: "ok", detail: "Its engine and a model are downloaded on first use." };
  try {
    const { loadRuntime } = await import("./local/library.ts");
    // Offline, so that no build for a GPU is installed.
    const offline = { ...settings, env: { HF_HUB_OFFLINE: "1" } };
    await (await loadRuntime(offline)).llama.dispose();
    return { name: "local", state: "ok", detail: "Its engine loads. A model is downloaded on first use." };
  } catch (error) {
    return { name: "local", state: "broken", detail: messageOf(error) };
  }
}
