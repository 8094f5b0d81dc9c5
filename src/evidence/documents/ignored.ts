// Git's ignore rules, read from its files, since Git itself may be missing.

import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";

const MOST_INCLUDES = 10;

export interface IgnoreFile {
  /** What its patterns are relative to. */
  folder: string;
  rules: Ignore;
}

function textOf(file: string): string {
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, "utf8") : "";
}

/** Every `core.excludesFile` of a config and of those that it includes. */
function excludesNamed(config: string, repository: string, depth = 0): { file: string; isCertain: boolean }[] {
  let section = "";
  return textOf(config)
    .split("\n")
    .flatMap((line) => {
      const [, opened, key = "", quoted, bare = ""] =
        /^\s*(?:\[\s*(\w+).*?\]\s*)?(?:(\w+)\s*=\s*(?:"(.*)"|([^#;]*)))?/.exec(line) ?? [];
      section = opened?.toLowerCase() ?? section;
      const path = (quoted ?? bare.trim()).replaceAll("\\\\", "\\").replace(/^~(?=\/)/, homedir);
      const setting = `${section}.${key.toLowerCase()}`;
      if (setting === "core.excludesfile") return { file: resolve(repository, path), isCertain: true };
      if (!/^include(?:if)?\.path$/.test(setting) || depth === MOST_INCLUDES) return [];
      return excludesNamed(resolve(dirname(config), path), repository, depth + 1).map(({ file, isCertain }) => ({
        file,
        isCertain: isCertain && section === "include",
      }));
    });
}

/** The files of rules that hold for a whole repository, weakest first. */
function repositoryFiles(root: string): string[] {
  // In a linked work tree or a submodule, .git is a file that names the folder.
  const own = resolve(root, /^gitdir: (.+)/.exec(textOf(join(root, ".git")))?.[1] ?? ".git");
  const common = resolve(own, textOf(join(own, "commondir")).trim());
  const { XDG_CONFIG_HOME, GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL } = process.env;
  const usual = join(XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const named = [
    GIT_CONFIG_SYSTEM ?? "/etc/gitconfig",
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [join(usual, "config"), join(homedir(), ".gitconfig")]),
    join(common, "config"),
    join(own, "config.worktree"),
  ].flatMap((config) => excludesNamed(config, root));
  return [
    named.findLast(({ isCertain }) => isCertain)?.file ?? join(usual, "ignore"),
    // The condition of an include is not worked out: leaving a file out is the safe mistake.
    ...named.filter(({ isCertain }) => !isCertain).map(({ file }) => file),
    join(common, "info", "exclude"),
  ];
}

/** The rules that start at a folder, weakest first. */
export function rulesIn(folder: string): IgnoreFile[] {
  const files = [...(existsSync(join(folder, ".git")) ? repositoryFiles(folder) : []), join(folder, ".gitignore")];
  return files
    .map(textOf)
    .filter((text) => text !== "")
    .map((text) => ({ folder, rules: ignore({ allowRelativePaths: true }).add(text) }));
}

/** The rules of the repository around a folder, unless they ignore the folder itself, which the user did name. */
export function inheritedRules(folder: string): IgnoreFile[] {
  const above: string[] = [];
  for (let current = folder; !existsSync(join(current, ".git")); current = dirname(current)) {
    if (current === dirname(current)) return [];
    above.unshift(dirname(current));
  }
  const rules = above.flatMap(rulesIn);
  return isIgnored(rules, folder + sep) ? rules.filter((file) => !isIgnored([file], folder + sep)) : rules;
}

/** The nearest file with an opinion decides. */
export function isIgnored(files: IgnoreFile[], path: string): boolean {
  const verdicts = files.map(({ folder, rules }) => rules.test(path.slice(join(folder, sep).length)));
  return verdicts.findLast((verdict) => verdict.ignored || verdict.unignored)?.ignored ?? false;
}
