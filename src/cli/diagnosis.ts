import { checkServices } from "../evidence/web/web.ts";
import { checkModels, type ModelCheck } from "../models/seating.ts";
import { defaultModels, defaultSearch, lineupNamed } from "../run/choose.ts";
import type { Workshop } from "../run/plan.ts";
import { modelSettings, webSettings } from "../run/settings.ts";

const STRONGER = [
  "Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY. One OPENROUTER_API_KEY seats all three families.",
  "Or install an agent CLI that you subscribe to (claude, codex or copilot), and log in.",
  "Or stay on this machine: install Ollama and run `ollama pull qwen3:8b`, or name a larger embedded model with -m local:OWNER/REPO.",
];

/** How to get a stronger model, when only embedded ones would debate. A report's warning sends the user here. */
export function adviceOn(seats: string[], checks: ModelCheck[]): string[] {
  if (!seats.every((seat) => /^local(:|$)/.test(seat))) return [];
  const working = checks.filter(({ name, state }) => state === "ok" && name !== "local");
  const named =
    working.length > 0 ? [`Name one that works here: ${working.map(({ name }) => `-m ${name}`).join(" or ")}.`] : [];
  return [...named, ...STRONGER];
}

/** What works here, and what a debate with no options would use. No model is called and nothing is installed. */
export async function diagnose(
  { settings, store }: Workshop,
  { baseUrl, lineup }: { baseUrl?: string; lineup?: string } = {},
) {
  const silent = { ...settings, notify: () => {}, confirm: undefined };
  const named = lineup === undefined ? undefined : lineupNamed(settings, lineup);
  const [models, search, seats] = await Promise.all([
    checkModels(modelSettings(silent, baseUrl)),
    checkServices(webSettings(settings)),
    named ?? defaultModels(silent),
  ]);
  const wouldSearch = await defaultSearch(silent, store, seats);
  const advice = adviceOn(seats, models);
  // Named seats are taken as given, so their back ends may be among those that do not work.
  const failing = models.filter(({ state }) => state !== "ok");
  const unready = seats.filter((seat) => failing.some(({ name }) => `${seat}:`.startsWith(`${name}:`)));
  return { models, search, seats, unready, advice, wouldSearch, configPath: settings.configPath, home: settings.home };
}
