// Secrets that their own form gives away, and that the kept rules lack or take too much of.

import { type Found, isStandIn, valueIn } from "./found.ts";

const KEY_OPENS = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d+/g;
const KEY_CLOSES = /-----END |Private-MAC/;
/** Its line breaks may be spelt out, as in JSON, or have become spaces. */
const KEY_TEXT = /(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{38,}(?:(?:\\+[rn/]| )+[A-Za-z0-9+/=]+)*/;
const KEY_TAIL = /(?<=^[-+]?[\s"'#>]*)[A-Za-z0-9/=][A-Za-z0-9+/=]*(?=(?:\\n)?["',+\s]*$)/;
const LONGEST_KEY = 30_000;
/** Headers and blank lines, or a diff's lines between two hunks. */
const MOST_OTHER_LINES = 5;

/** Line by line, so that a diff's signs and a program's quotation marks stay, and a key that is cut off is found too. */
function keyLines(text: string, from: number): Found[] {
  const block = text.slice(from, from + LONGEST_KEY).split(/-----BEGIN |Private-Lines/, 1)[0] ?? "";
  const found: Found[] = [];
  let [offset, others] = [from, 0];
  for (const line of (block.split(KEY_CLOSES, 1)[0] ?? "").split("\n")) {
    const match = KEY_TEXT.exec(line) ?? (found.length > 0 && others === 0 && line.length < 100 && KEY_TAIL.exec(line));
    if (match) {
      const start = offset + match.index;
      found.push({ start, end: start + match[0].length, kind: "private key", whole: null });
    }
    others = match ? 0 : others + 1;
    if (others > MOST_OTHER_LINES) break;
    offset += line.length + 1;
  }
  if (found[0]) found[0].whole = found.map(({ start, end }) => text.slice(start, end)).join("");
  return found;
}

export function privateKeys(text: string): Found[] {
  return [...text.matchAll(KEY_OPENS)].flatMap((match) => keyLines(text, match.index + match[0].length));
}

const LOGIN = /:\/\/[^\s:/@"'`]{0,100}:(?<value>[^\s/"'`]{3,200})@[\w[$]/dg;

export function passwordsInAddresses(text: string): Found[] {
  return [...text.matchAll(LOGIN)]
    .filter(({ groups }) => !isStandIn(groups?.value ?? ""))
    .map((match) => valueIn(match, "password"));
}

const TOKENS: Record<string, RegExp> = {
  "web token": /\b(?<value>eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,})/dg,
  "stripe token": /\b(?<value>(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})/dg,
  "google token": /\b(?<value>AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w.-]{40,})/dg,
  "private key": /\b(?<value>AGE-SECRET-KEY-1[A-Z0-9]{58})/dg,
  token:
    /(?<![\w/-])(?<value>(?:sk|nvapi|xai|tvly|pypi)-(?:[a-z\d]{2,8}-){0,2}(?=[\w-]{0,99}\d)(?=[\w-]{0,19}[A-Za-z\d]{12})[\w-]{24,})/dg,
};

export function otherTokens(text: string): Found[] {
  return Object.entries(TOKENS).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].filter(([token]) => !/x{8}|example/i.test(token)).map((match) => valueIn(match, kind)),
  );
}
