import { stripVTControlCharacters } from "node:util";
import { redactKeyLike, redactor } from "../../common/secrets.ts";
import { oneLine } from "../one-line.ts";
import type { Env } from "./environment.ts";

const SECRET_NAME = /KEY|SECRET|PASSWORD|TOKEN(?!S)/i;
const CAUSE_LENGTH = 400;

export function secretsIn(...envs: Env[]): string[] {
  return envs
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) ? [value] : []));
}

/** A CLI's own words as part of a one-line error. Keys go before the cut, which could leave half of one. */
export function quoteCause(text: string, secrets: string[]): string {
  const clean = redactKeyLike(redactor(secrets)(stripVTControlCharacters(text)));
  return oneLine(clean, CAUSE_LENGTH).replace(/\.$/, "");
}
