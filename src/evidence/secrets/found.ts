/** A secret in a text. It never spans lines. */
export interface Found {
  start: number;
  end: number;
  kind: string;
  /** All of a secret that goes on below. Null on its later lines. */
  whole?: string | null;
}

/** The span of a match's `value` group. Its pattern needs the `d` flag. */
export function valueIn(match: RegExpMatchArray, kind: string, offset = 0): Found {
  const [start, end] = match.indices?.groups?.value ?? [0, 0];
  return { start: offset + start, end: offset + end, kind };
}

const REFERENCE =
  /\$[{(]|\{\{|#\{|%\(|%s\b|^\$[A-Za-z_][\w:]*$|^\$\d$|^%\w+%?$|^\{.*\}$|^<.*>$|^\[.*\]$|^\[masked|^(?:ENC[[(]|(?:env|vault|arn|op|file):)/;
const PASSWORD_HASH = /^(?:\$(?:2[abxy]|argon2\w+|scrypt|pbkdf2[\w-]*|apr1|[156y])\$|(?:pbkdf2|scrypt|sha\d+)[_:$])/;
const EXAMPLE =
  /^(?:your|insert|replace)[\W_]|[_-]here$|example|placeholder|redacted|change[_-]?me|x{4}|\*{3}|\.{3}|…|•|^(.)\1*$/i;
const PLAIN_WORD =
  /^(?:pass(?:word|wd)?|pwd?|secret|token|key|true|false|yes|no|on|off|null|nil|none|undefined|string|str|text|required|mandatory|optional|always|never|enabled|disabled|hidden|empty|unset|missing|invalid|default|include|inherit|write|read|todo)$/i;

/** It only stands for a secret: a variable, a template, a hash, or what a manual prints in its place. */
export function isStandIn(value: string): boolean {
  return REFERENCE.test(value) || PASSWORD_HASH.test(value) || EXAMPLE.test(value) || PLAIN_WORD.test(value);
}

/** Long, and changing between letters and digits more often than a name does. */
export function looksRandom(value: string): boolean {
  return (
    value.length >= 16 && /^[\w+/=.~:-]+$/.test(value) && (value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0) >= 4
  );
}
