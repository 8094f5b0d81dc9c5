import { totalmem } from "node:os";
import { parseHubName } from "../local/names.ts";
import { type Model, ModelError, type ModelSettings } from "../model.ts";
import { isStored, openEntailer } from "./encoders.ts";

export const ENTAILERS = {
  large: "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
  base: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  multilingual: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
};
/** With less, the large one would crowd out the embedded model. */
const BYTES_FOR_LARGE = 6e9;

const ENGLISH_WORDS = /\b(?:the|of|and|to|is|are|was|were|that|for|with|by|from|it|not|be|has|have)\b/gi;
const OTHER_WORDS =
  /(?<![\p{L}'’])(?:de|del|la|le|les|el|los|las|il|der|die|das|und|ist|nicht|est|es|et|un|una|une|que|não|het|een|van|och|är|jest|się|bir|ve|và|của|yang|dan)(?![\p{L}'’])/gu;

/** English may quote a foreign name or two. */
function isEnglish(text: string): boolean {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return count(/[^\P{L}a-z]/giu) <= count(/[a-z]/gi) / 20 && count(OTHER_WORDS) <= count(ENGLISH_WORDS);
}

/** The repositories that read English and other languages, for `auto` or a repository. */
export function entailersFor(name: string, settings: ModelSettings): [english: string, other: string] {
  const named = name === "auto" ? undefined : parseHubName(name, "encoder").repository;
  if (named) return [named, named];
  const hasRoom = Math.min(totalmem(), process.constrainedMemory() || Infinity) >= BYTES_FOR_LARGE;
  const suitable = hasRoom ? [ENTAILERS.large, ENTAILERS.base] : [ENTAILERS.base];
  return [suitable.find((one) => isStored(one, settings)) ?? (suitable[0] as string), ENTAILERS.multilingual];
}

/** Nothing is downloaded or loaded until a text needs it. */
export function openEncoder(name: string, settings: ModelSettings): Model {
  const [english, other] = entailersFor(name, settings);
  return {
    id: `encoder:${name}`,
    destination: "this machine",
    billing: "free",
    local: true,
    contextTokens: Infinity,
    worstCostUsd: () => null,
    complete: () => Promise.reject(new ModelError("An encoder can only be the clerk.")),
    async entail(premise, statement, signal) {
      const repository = isEnglish(premise) && isEnglish(statement) ? english : other;
      return (await openEntailer(repository, settings, signal)).read(premise, statement, signal);
    },
  };
}
