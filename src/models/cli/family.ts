const MAKERS: [family: string, names: RegExp][] = [
  ["anthropic", /claude|opus|sonnet|haiku/i],
  ["openai", /gpt|codex|(^|\/)o\d/i],
  ["google", /gemini|gemma/i],
];

/** The maker of the model behind a CLI that serves many, so that it is not seated beside its twin. */
export function familyOf(model: string): string | undefined {
  return MAKERS.find(([, names]) => names.test(model))?.[0];
}
