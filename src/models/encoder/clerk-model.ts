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
export function isEnglish(text: string): boolean {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return count(/[^\P{L}a-z]/giu) <= count(/[a-z]/gi) / 20 && count(OTHER_WORDS) <= count(ENGLISH_WORDS);
}

/** `auto`, or a repository. Nothing is downloaded or loaded until a text needs it. */
export function openEncoder(name: string, settings: ModelSettings): Model {
  const named = name === "auto" ? undefined : parseHubName(name, "encoder").repository;
  const hasRoom = Math.min(totalmem(), process.constrainedMemory() || Infinity) >= BYTES_FOR_LARGE;
  const suitable = hasRoom ? [ENTAILERS.large, ENTAILERS.base] : [ENTAILERS.base];
  const english = suitable.find((one) => isStored(one, settings)) ?? (suitable[0] as string);
  return {
    id: `encoder:${name}`,
    destination: "this machine",
    billing: "free",
    local: true,
    contextTokens: Infinity,
    worstCostUsd: () => null,
    complete: () => Promise.reject(new ModelError("An encoder can only be the clerk.")),
    async entail(premise, statement, signal) {
      const repository = named ?? (isEnglish(premise) && isEnglish(statement) ? english : ENTAILERS.multilingual);
      return (await openEntailer(repository, settings, signal)).read(premise, statement, signal);
    },
  };
}
