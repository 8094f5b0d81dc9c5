import type { ModelRequest } from "./model.ts";

const CHAT_FRAMING_TOKENS = 24;

/**
 * A cheap, high guess at a text's length in tokens. English prose runs at about four letters a token, but digits
 * and punctuation often take one each, and so does a Hangul syllable or a Han character.
 */
export function estimateTokens(text: string): number {
  let twelfths = 0;
  for (let index = 0; index < text.length; index++) twelfths += twelfthsOfToken(text.charCodeAt(index));
  return Math.ceil(twelfths / 12);
}

export function estimatePromptTokens({ system, prompt }: Pick<ModelRequest, "system" | "prompt">): number {
  return estimateTokens(system) + estimateTokens(prompt) + CHAT_FRAMING_TOKENS;
}

function twelfthsOfToken(code: number): number {
  if (code === 0x20 || (code >= 0x61 && code <= 0x7a)) return 3;
  if (code >= 0x41 && code <= 0x5a) return 6;
  return code < 0x800 ? 12 : 15;
}
