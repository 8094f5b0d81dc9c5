// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the sequences to remove
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/g;
/** Controls, bidi overrides and other invisible characters. The two joiners stay: scripts and emoji need them. */
const INVISIBLE = /(?!\u200c|\u200d)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Untrusted text as one line that a terminal can only display. */
export function inert(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(LINE_BREAK, " ").replaceAll("\t", " ").replace(INVISIBLE, "");
}

/** Untrusted code, line by line. Invisible characters are spelt out, because in a review they may be the fault. */
export function inertCode(text: string): string[] {
  const spell = (char: string) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replaceAll("\t", "    ").replace(INVISIBLE, spell).trimEnd());
}

/** The address to link to, or null unless the location is an http(s) URL. It holds nothing that could end a link. */
export function linkTo(location: string): string | null {
  if (!/^https?:\/\//i.test(location) || !URL.canParse(location)) return null;
  const url = Object.assign(new URL(location), { username: "", password: "" });
  return url.href.replace(/[\s<>"`|\\]/g, encodeURIComponent);
}

/** JSON leaves these characters raw, and a terminal would act on them, or a reader take them for the end of a line. */
export function inertJson(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
