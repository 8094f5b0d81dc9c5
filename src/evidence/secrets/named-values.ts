// Secrets that only their name gives away, as in `DB_PASSWORD=…`.

import { kindOf } from "../text/kinds.ts";
import { type Found, isStandIn, looksRandom, valueIn } from "./found.ts";

/** Cheap to search for, and part of every name below. A placeholder is matched only to be passed over. */
const NAME_HINT = /\[masked [\w -]{1,40}\]|pass|pwd|secret|token|key|auth|bearer|identified by|비밀번호|암호/gi;

const STAGE = "(?: (?:prod|production|live|staging|dev|test|old|new|value|base|data|\\d+))?$";
/** By a name's last words, so `password_file` and `token_count` are none. */
const NAMES: [kind: string, words: RegExp][] = [
  [
    "password",
    new RegExp(
      `(?:password|passwd|passphrase|\\w pwd|(?:db|smtp|mail|ftp|admin|user|root|redis|mysql|sql|auth|require|store|key) ?pass|^pwd|비밀번호|암호)${STAGE}`,
    ),
  ],
  ["secret", new RegExp(`secret${STAGE}`)],
  [
    "key",
    new RegExp(
      `(?:api|secret|access|private|signing|encryption|master|account|auth|client|app|subscription) ?key${STAGE}`,
    ),
  ],
  ["token", new RegExp(`(?:api|access|auth|refresh|bearer|bot|private|secret|admin) ?token${STAGE}`)],
];
/** These also name harmless things, such as a lexer's token or a cache's key. */
const VAGUE_NAME = new RegExp(`(?:token|(?:^| )(?:auth|pass))${STAGE}`);

const SETTINGS = /(?:\.(?:ya?ml|ini|cfg|conf|cnf|properties|env)|(?:^|[\\/])(?:\.env[\w.-]*|\.\w+rc|credentials))$/i;
const SECRETS =
  /(?:^|[\\/._-])(?:secrets?|credentials?|passwords)(?:[._-]\w+)?\.(?:ya?ml|json|toml|ini|env|properties)$/i;

const VALUE = `(?:[bru]?(?<quote>\\\\?["'\`])(?<value>(?:(?!\\k<quote>)(?:\\\\.|[^\\\\\\n])){1,4000})\\k<quote>|(?<bare>[^\\s"'\`]\\S{0,4000}))`;
/** What may stand between a name and its value. */
const LINKS = [
  // An assignment, perhaps typed, or a key of JSON, YAML or a Markdown list.
  `(?:\\\\?["'\`]|\\*\\*)?\\]?(?:: ?&?(?:[Ss]tring|str)(?= =))?[ \\t]*(?:=>|:=|=(?![=~])|:(?!:))(?:\\*\\*(?= ))?[ \\t]*`,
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
const NAME_END = /[\w-]{0,40}(?:(?<=비밀번호|암호)[는가])?/y;
const EXPRESSION = /^[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<].*)?$/;
const PLACE =
  /^(?:[a-z]+:\/\/|[.~]{0,2}\/[A-Za-z][a-z_.-]*(?:\/|$))|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|com|org|net|io|internal|local)$/;

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([a-z])(\d)/g, "$1$3 $2$4")
    .replace(/[_.-]+|[는가]$/g, " ")
    .toLowerCase()
    .trim();
}

/** No word, figure or piece of code: letters with digits or signs among them. */
function looksMadeUp(value: string): boolean {
  if (looksRandom(value)) return true;
  const isCode = EXPRESSION.test(value) && /[.([<:>]/.test(value);
  const isWording = /^[A-Za-z]+(?:-\d+)?[!?]$|^\d[\d.,]*-?[a-z-]+$|^[A-Z]+-\d+$|^[:!&*(<[{]/.test(value);
  return /^[!-~]{6,}$/.test(value) && /[A-Za-z]/.test(value) && /[\d!@#$%^]/.test(value) && !isCode && !isWording;
}

/** Whether a value that is certainly text, and not code, is the secret that its name promises. */
function isSecretText(kind: string, words: string, value: string): boolean {
  if (/\s/.test(value))
    return (
      words.endsWith("passphrase") || (value.split(" ").some(looksMadeUp) && !/[.:?]$/.test(value) && value.length < 40)
    );
  const isAName =
    /^[A-Za-z_.:#/-]+$/.test(value) && /passw|pwd|secret|token|key/i.test(value) && /[_.:#/-]|[a-z][A-Z]/.test(value);
  const isLabel = !/[!-~]/.test(value) || /^[\d.]{1,3}$/.test(value);
  return !isAName && !isLabel && value.length >= (kind === "password" ? 4 : 8);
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
      : (word.split(/[;&](?=[\w ]+=|$)|["'`]|\\n|<\//, 1)[0] ?? "").replace(/[.,;:)\]}]{1,9}$/, "");
  return { start, end: start + value.length, kind: isWhole ? "setting" : "" };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function secretNamed(text: string, name: string, end: number, file: string): Found | null {
  const words = wordsOf(name);
  const kind = NAMES.find(([, pattern]) => pattern.test(words))?.[0];
  const isVague = !kind && (VAGUE_NAME.test(words) || (/^[A-Z\d_]+_KEY$/.test(name) && !name.includes("PUBLIC")));
  if (!kind && !isVague) return null;
  const assigned = matchAt(ASSIGNED, text, end) ?? matchAt(ELEMENT, text, end);
  const match = assigned ?? matchAt(MENTIONED, text, end);
  if (!match) return null;

  const isCode = kindOf(file) === "code" && !SETTINGS.test(file) && !/\.(?:log|xml)$/.test(file);
  const isVariable = /^[A-Z\d_]+$/.test(name) && /^=\S/.test(match[0]) && !/^=[^"']*[(,)]/.test(match[0]);
  const isQuoted = match.groups?.quote !== undefined;
  const span = isQuoted ? valueIn(match, "") : bareValue(text, match, SETTINGS.test(file) || isVariable);
  const value = text.slice(span.start, span.end);
  if (isStandIn(value) || PLACE.test(value)) return null;
  // What lies between two strings that are joined, as in "password=" + given + "&".
  if (isQuoted && /^\s*[+,.)%]|[+(]\s*$/.test(value) && /\s|^[+.][\w$]+[+.]$/.test(value)) return null;

  const isText = assigned && (isQuoted || (span.kind === "setting" && !/^[!&*|>{[]\S*[a-z]$|^[|>]/.test(value)));
  const mayBeCode =
    isCode && !isQuoted && EXPRESSION.test(value) && !/^=\S+;\w/.test(match[0]) && !name.startsWith("-");
  const isSecret =
    !kind || (!assigned && kind !== "password")
      ? looksRandom(value)
      : isText
        ? isSecretText(kind, words, value)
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
  for (const { index, 0: hint } of text.matchAll(NAME_HINT)) {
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
