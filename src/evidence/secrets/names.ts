// The names that promise a secret.

const IN_OTHER_LANGUAGES = "비밀번호|암호|패스워드|密码|密碼|パスワード|пароль|passwort|kennwort|contraseña|senha";

/** Cheap to search for, and part of every name below. */
export const NAME_HINT = `${IN_OTHER_LANGUAGES}|pass|pwd|secret|token|key|auth`;

const STAGE = "(?: (?:prod|production|live|staging|dev|test|old|new|value|base|data|\\d+))?$";
/** By a name's last words, so `password_file` and `token_count` are none. */
const NAMES = Object.entries({
  password: `password|passwd|passphrase|\\w pwd|(?:db|smtp|mail|ftp|admin|user|root|redis|mysql|sql|auth|require|store|key) ?pass|^pwd|${IN_OTHER_LANGUAGES}`,
  secret: "secret",
  key: "(?:api|secret|access|private|signing|encryption|master|account|auth|client|app|subscription) ?key",
  token: "(?:api|access|auth|refresh|bearer|bot|private|secret|admin) ?token",
}).map(([kind, words]) => ({ kind, pattern: new RegExp(`(?:${words})${STAGE}`) }));
const VAGUE_NAME = new RegExp(`(?:token|(?:^| )(?:auth|pass))${STAGE}`);
const PASSWORD_WORD = new RegExp(`password|mot de passe|${IN_OTHER_LANGUAGES}`, "i");

export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([a-z])(\d)/g, "$1$3 $2$4")
    .replace(/[_.-]+|[는가]$/g, " ")
    .toLowerCase()
    .trim();
}

export function kindNamed(name: string): string | undefined {
  const words = wordsOf(name);
  return NAMES.find(({ pattern }) => pattern.test(words))?.kind;
}

/** It also names harmless things, such as a lexer's token or a cache's key. */
export function isVagueName(name: string): boolean {
  return VAGUE_NAME.test(wordsOf(name)) || (/^[A-Z\d_]+_KEY$/.test(name) && !name.includes("PUBLIC"));
}

/** What a form calls the field, as in `password: "비밀번호 확인"`. */
export function isFieldLabel(value: string): boolean {
  const word = PASSWORD_WORD.exec(value)?.[0];
  if (!word || /\d/.test(value)) return false;
  // These scripts put no spaces between words.
  return word === value || /\s|[\p{sc=Han}\p{sc=Katakana}]/u.test(value);
}
