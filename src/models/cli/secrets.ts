import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../one-line.ts";
import type { Env } from "./environment.ts";

const SECRET_NAME = /KEY|SECRET|PASSWORD|TOKEN(?!S)/i;
/** Shorter values are placeholders or switches; blanking those would garble replies. */
const SHORTEST_SECRET = 8;
/** A CLI may hold a key that we never see. */
const KEY_LIKE =
  /\b(sk-|nvapi-|gsk_|xai-|AIza|ya29\.|gh[opsu]_|github_pat_|eyJ|Bearer )[\w.*-]{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g;
const CAUSE_LENGTH = 400;

export function secretsIn(...envs: Env[]): string[] {
  return envs
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? [value] : []));
}

export function redact(text: string, secrets: string[]): string {
  return secrets.reduce((clean, secret) => clean.replaceAll(secret, "[key]"), text);
}

/** A CLI's own words as part of a one-line error. Keys go before the cut, which could leave half of one. */
export function quoteCause(text: string, secrets: string[]): string {
  const clean = redact(stripVTControlCharacters(text), secrets).replace(KEY_LIKE, "[key]");
  return oneLine(clean, CAUSE_LENGTH).replace(/\.$/, "");
}
