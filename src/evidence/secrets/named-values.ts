// Secrets that only their name gives away, as in `DB_PASSWORD=…`.

import { kindOf } from "../text/kinds.ts";
import { type Found, isStandIn, looksRandom, valueIn } from "./found.ts";
import { isFieldLabel, isVagueName, kindNamed, NAME_HINT, wordsOf } from "./names.ts";

/** A placeholder is matched only to be passed over. */
const HINT = new RegExp(`\\[masked [\\w -]{1,40}\\]|${NAME_HINT}|bearer|identified by`, "gi");

const TRANSLATIONS =
  /(?:^|[\\/])(?:locales?|i18n|l10n|langs?|translations?|values(?=-\w+[\\/])|messages(?=_))[\\/._-]|\.po$/i;
const SETTINGS = /(?:\.(?:ya?ml|ini|cfg|conf|cnf|properties|env)|(?:^|[\\/])(?:\.env[\w.-]*|\.\w+rc|credentials))$/i;
const SECRETS =
  /(?:^|[\\/._-])(?:secrets?|credentials?|passwords)(?:[._-]\w+)?\.(?:ya?ml|json|toml|ini|env|properties)$/i;

const VALUE = `(?:[bru]?(?<quote>\\\\?["'\`])(?<value>(?:(?!\\k<quote>)(?:\\\\.|[^\\\\\\n])){1,4000})\\k<quote>|(?<bare>[^\\s"'\`]\\S{0,4000}))`;
/** What may stand between a name and its value. */
const LINKS = [
  // An assignment, perhaps typed, or a key of JSON, YAML or a Markdown list.
  `(?:\\\\?["'\`]|\\*\\*)?\\]?(?:: ?&?(?:[Ss]tring|str)(?= =))?[ \\t]*(?:=>|:=|=(?![=~])|[:：](?!:))(?:\\*\\*(?= ))?[ \\t]*`,
  // Kubernetes' variables, and .NET's settings.
  `["']?\\s{1,3}[-+]?\\s{0,40}value(?:: +|=)`,
  // A default for a variable of the environment, or a constant of PHP.
  `["'], ?(?=["'][^"'\\n]*["']\\))`,
  `["']?[\\])]? (?:\\|\\||\\?\\?|or) (?=["'])`,
];
const ASSIGNED = new RegExp(`(?:${LINKS.join("|")})${VALUE}`, "dy");
const ELEMENT = /(?<quote>>)(?<value>[^<\n]{1,4000})<\//dy;
/** Looser, so the value itself must look like a secret: a flag, SQL, a table's cell, or a sentence. */
const MENTIONED = new RegExp(
  `(?:(?: (?:for|of|to)(?: [\\w.@-]+){1,3})? (?:is|was):? |[ \\t]+(?:\\| )?|,)${VALUE}`,
  "dy",
);
const HEADER =
  /(?:bearer|authorization["']?[:=,] ?["']?(?:basic|token)|(?<sql>identified by)) ['"]?(?<value>[^\s"'`]{4,4000})/diy;
const NAME_START = /(?:(?:api|secret|access) )?[\w.가-힣-]{0,60}$/i;
const NAME_END = /[\w-]{0,40}(?:(?<=비밀번호|암호|패스워드)[는가])?/y;
/** In Korean, "is" and the particles are joined to the word before them. */
const COPULA = /(?<=[!-~])(?:입니다|이다|이?예요|이에요|이고|이며)$/;
const WITH_PARTICLE = /^[!-~]+[가-힣]+$/;
const EXPRESSION = /^[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<].*)?$/;
const PLACE =
  /^(?:[a-z]+:\/\/|[.~]{0,2}\/[A-Za-z][a-z_.-]*(?:\/|$))|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|com|org|net|io|internal|local)$/;

/** No word, figure or piece of code: letters with digits or signs among them. */
function looksMadeUp(value: string): boolean {
  if (looksRandom(value)) return true;
  const isCode = EXPRESSION.test(value) && /[.([<:>]/.test(value);
  const isWording = /^\p{L}+(?:-\d+)?[!?]$|^\d[\d.,]*-?[\p{Ll}\p{Lo}-]+$|^[A-Z]+-\d+$|^[:!&*(<[{]/u.test(value);
  // Chinese and Korean put no space around a small number.
  const signs = /\p{LC}/u.test(value) ? /[\d!@#$%^]/ : /\d{3}|[!@#$%^]/;
  const hasSigns = /^\S{6,}$/.test(value) && /\p{L}/u.test(value) && signs.test(value);
  return hasSigns && !isCode && !isWording && !WITH_PARTICLE.test(value);
}

/** Whether a value that is certainly text, and not code, is the secret that its name promises. */
function isSecretText(kind: string, name: string, value: string, isSetting: boolean): boolean {
  if (isFieldLabel(value)) return false;
  if (/\s/.test(value)) {
    const isPhrase = wordsOf(name).endsWith("passphrase") || (kind === "password" && isSetting);
    return isPhrase || (value.split(" ").some(looksMadeUp) && !/[.:?]$/.test(value) && value.length < 40);
  }
  const isAName =
    /^[A-Za-z_.:#/-]+$/.test(value) && /passw|pwd|secret|token|key/i.test(value) && /[_.:#/-]|[a-z][A-Z]/.test(value);
  return !isAName && value.length >= (kind === "password" ? 4 : 8);
}

/** `Password: swordfish` with a line or a table's cell to itself, where it cannot be part of a sentence. */
function standsAlone(text: string, link: RegExpExecArray, { end }: Found): boolean {
  const before = text.slice(Math.max(0, link.index - 80), link.index);
  return (
    /^(?:\*\*)?[:：]/.test(link[0]) &&
    /(?:^|\n|\| )[-*+ \t]*(?:[^\s.]+ )?\S+$/.test(before) &&
    /^(?:[ \t]*(?:\n|$)| \| )/.test(text.slice(end, end + 40))
  );
}

/** An unquoted value ends before the punctuation around it, except in a file of settings, where it has its line. */
function bareValue(text: string, match: RegExpExecArray, isSetting: boolean): Found {
  const [start = 0] = match.indices?.groups?.bare ?? [];
  const word = match.groups?.bare ?? "";
  const isWhole =
    isSetting && /^(?:[ \t]*(?:\n|$)|[ \t]+#)/.test(text.slice(start + word.length, start + word.length + 40));
  const value =
    isWhole && !/[;&]\w+=|["'][),;]*$/.test(word)
      ? word
      : (word.split(/[;&](?=[\w ]+=|$)|["'`，。、]|\\n|<\//, 1)[0] ?? "")
          .replace(/[.,;:)\]}]{1,9}$/, "")
          .replace(COPULA, "");
  return { start, end: start + value.length, kind: isWhole ? "setting" : "" };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function secretNamed(text: string, name: string, end: number, file: string): Found | null {
  const kind = kindNamed(name);
  if (!kind && !isVagueName(name)) return null;
  const assigned = matchAt(ASSIGNED, text, end) ?? matchAt(ELEMENT, text, end);
  const match = assigned ?? matchAt(MENTIONED, text, end);
  if (!match) return null;

  const isCode = kindOf(file) === "code" && !SETTINGS.test(file) && !/\.(?:log|xml)$/.test(file);
  const isVariable = /^[A-Z\d_]+$/.test(name) && /^=\S/.test(match[0]) && !/^=[^"']*[(,)]/.test(match[0]);
  const isQuoted = match.groups?.quote !== undefined;
  const isSetting = SETTINGS.test(file) || isVariable;
  const span = isQuoted ? valueIn(match, "") : bareValue(text, match, isSetting);
  const value = text.slice(span.start, span.end);
  if (isStandIn(value) || PLACE.test(value)) return null;
  // What lies between two strings that are joined, as in "password=" + given + "&".
  if (isQuoted && /^\s*[+,.)%]|[+(]\s*$/.test(value) && /\s|^[+.][\w$]+[+.]$/.test(value)) return null;

  const isField = kind === "password" && !isCode && standsAlone(text, match, span);
  const isText =
    assigned && (isQuoted || ((span.kind === "setting" || isField) && !/^[!&*|>{[]\S*[a-z]$|^[|>]/.test(value)));
  const mayBeCode =
    isCode && !isQuoted && EXPRESSION.test(value) && !/^=\S+;\w/.test(match[0]) && !name.startsWith("-");
  const isSecret =
    !kind || (!assigned && kind !== "password")
      ? looksRandom(value)
      : isText && !TRANSLATIONS.test(file)
        ? isSecretText(kind, name, value, isSetting)
        : mayBeCode
          ? looksRandom(value) && !value.includes(".")
          : looksMadeUp(value);
  return isSecret ? { ...span, kind: kind ?? "token" } : null;
}

/** In a file that is named for its secrets, a value needs no telling name. */
function unnamedSecrets(text: string): Found[] {
  return [...text.matchAll(/[:=][ \t]*["']?(?<value>[^\s"']{8,})["']?,?[ \t]*$/dgm)]
    .filter(({ groups: { value = "" } = {} }) => looksMadeUp(value) && !isStandIn(value) && !PLACE.test(value))
    .filter(
      ({ groups: { value = "" } = {} }) =>
        !/^\/\/|^[a-z]+(?:[.@-][a-z\d]+){2,}$|@[\w.-]+\.[a-z]+$|^\d{4}-\d\d-/.test(value),
    )
    .map((match) => valueIn(match, "secret"));
}

/** `file` is the name of the file that the text is from: what is a password in YAML is a variable in a program. */
export function namedValues(text: string, file: string): Found[] {
  const found: Found[] = [];
  let done = 0;
  for (const { index, 0: hint } of text.matchAll(HINT)) {
    if (index < done || hint.startsWith("[")) continue;
    const header = matchAt(HEADER, text, index);
    const { sql, value = "" } = header?.groups ?? {};
    const isHeaderSecret = sql
      ? /['"]/.test(text.charAt(index + hint.length + 1))
      : /^[\w+/=.~-]{12,}$/.test(value) && (looksMadeUp(value) || value.endsWith("="));
    if (header && isHeaderSecret && !isStandIn(value)) found.push(valueIn(header, sql ? "password" : "token"));
    done = index + hint.length + (matchAt(NAME_END, text, index + hint.length)?.[0].length ?? 0);
    const name = NAME_START.exec(text.slice(Math.max(0, index - 30), index))?.[0] + text.slice(index, done);
    const secret = secretNamed(text, name, done, file);
    if (secret) found.push(secret);
  }
  return SECRETS.test(file) ? [...found, ...unnamedSecrets(text)] : found;
}
