import { basename } from "node:path";
import { isUrl } from "../evidence/text/kinds.ts";
import { hashOf } from "../record/hash.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import type { Plan } from "../run/plan.ts";
import type { Settings } from "../run/settings.ts";

/**
 * The same for two plans that would debate a question alike. Sources count by their text, so a fresh checkout costs
 * nothing. The cost limit is left out: raising it is how a batch is carried on.
 */
export function fingerprint({ setup, seed, inputs, backends }: Plan, { config }: Settings): string {
  const { digests = [] } = backends.evidence;
  const sources = digests.map(([name, digest]) => `${isUrl(name) ? name : basename(name)} ${digest}`).sort();
  const rules = { ...setup, sources, maxCostUsd: null, reliability: config.reliability };
  return hashOf([RULES_VERSION, rules, seed ?? null, inputs.baseUrl]);
}
