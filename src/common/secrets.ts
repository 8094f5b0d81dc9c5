/** Shorter values are placeholders or switches, such as `x` or `none`; blanking those would garble replies. */
const SHORTEST_SECRET = 8;
const KEY_LIKE =
  /\b(sk-|nvapi-|gsk_|xai-|AIza|ya29\.|gh[opsu]_|github_pat_|eyJ|Bearer )[\w.*-]{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g;
const BLANK = "[key]";

/** Makes a function that blanks these secrets, also as a URL or JSON would spell them. */
export function redactor(secrets: string[], shortest = SHORTEST_SECRET): (text: string) => string {
  const forms = secrets
    .filter((secret) => secret.length >= shortest)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll("/", "\\/")]);
  return (text) => forms.reduce((clean, form) => clean.replaceAll(form, BLANK), text);
}

/** For the errors of a CLI or of a caller's own model, which may hold a key that we never see. */
export function redactKeyLike(text: string): string {
  return text.replace(KEY_LIKE, BLANK);
}
