import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

export type Env = Record<string, string | undefined>;

/** What any program needs to start, find its login (the keychain included) and reach the network. */
const COMMON =
  /^(HOME|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|XDG_[A-Z]+_(HOME|DIR)|DBUS_SESSION_BUS_ADDRESS|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE)$/;

export function pick(env: Env, names: RegExp | (string | undefined)[]): Env {
  const wanted = (name: string) => (Array.isArray(names) ? names.includes(name) : names.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value && wanted(name)));
}

export function commonEnv(env: Env): Env {
  return { ...pick(env, COMMON), PATH: searchPath(env).join(delimiter), NO_COLOR: "1", COLOSSEUM_SEATED: "1" };
}

/** The program's full path, if it is on the given PATH or is a full path already. */
export function findProgram(name: string, env: Env): string | undefined {
  if (name.includes("/")) return isAbsolute(name) && isProgram(name) ? name : undefined;
  return searchPath(env)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

/** Relative entries are dropped: they would run whatever lies in the working directory. */
function searchPath(env: Env): string[] {
  return (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
