import { type BigIntStats, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { UsageError } from "../../record/errors.ts";
import { kindOf } from "../text/kinds.ts";
import { unreadable } from "./read.ts";

const MOST_FILES = 100_000;
const PACKAGE_FOLDERS = new Set(["node_modules", "__pycache__", "site-packages"]);

export interface File {
  /** As the user would type it. */
  name: string;
  path: string;
  /** Null for a pipe. */
  size: number | null;
  /** Differs whenever the content does. */
  stamp: string;
}

/** What one path that the user gave stands for. */
export interface Listing {
  name: string;
  path: string;
  folder: boolean;
  files: File[];
  /** One line for each entry that could not be listed or is of an unknown kind. */
  skipped: string[];
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

export function listFiles(name: string, cwd: string): Listing {
  if (!name.trim()) throw new UsageError("A path is empty. Name a file, a folder or a URL.");
  try {
    const given = resolve(cwd, name);
    const stats = statSync(given, { bigint: true });
    const folder = stats.isDirectory();
    const path = folder || stats.isFile() ? realpathSync(given) : given;
    const listing: Listing = { name, path, folder, files: [], skipped: [] };
    if (folder) walk(listing, name, path, inheritedRules(path));
    else listing.files.push(fileOf(name, path, stats));
    return listing;
  } catch (error) {
    throw error instanceof UsageError ? error : unreadable(name, error);
  }
}

function fileOf(name: string, path: string, stats: BigIntStats): File {
  const size = stats.isFile() ? Number(stats.size) : null;
  return { name, path, size, stamp: `${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` };
}

/** Links are not followed: what one points to is either listed anyway or not meant to be read. */
function walk(listing: Listing, folderName: string, folder: string, inherited: IgnoreFile[]): void {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  const rules = [...inherited, ...rulesIn(folder)];
  for (const entry of entries) {
    const [name, path] = [join(folderName, entry.name), join(folder, entry.name)];
    if (/^(?:\.|~\$)/.test(entry.name) || PACKAGE_FOLDERS.has(entry.name)) continue;
    if (isIgnored(rules, entry.isDirectory() ? path + sep : path)) continue;
    const kind = kindOf(entry.name);
    try {
      if (entry.isDirectory()) walk(listing, name, path, rules);
      else if (!entry.isFile() || kind === "binary") continue;
      else if (kind) listing.files.push(fileOf(name, path, statSync(path, { bigint: true })));
      else listing.skipped.push(`Cannot tell what ${name} holds. If it is text, name the file itself.`);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      listing.skipped.push(unreadable(name, error).message);
    }
    if (listing.files.length + listing.skipped.length > MOST_FILES) {
      throw new UsageError(`${listing.name} holds more than ${MOST_FILES} files. Name a smaller folder.`);
    }
  }
}

function rulesIn(folder: string): IgnoreFile[] {
  const file = join(folder, ".gitignore");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  return [{ folder, rules: ignore({ allowRelativePaths: true }).add(readFileSync(file, "utf8")) }];
}

/** The rules of the repository around a folder, unless they ignore the folder itself, which the user did name. */
function inheritedRules(folder: string): IgnoreFile[] {
  const above: string[] = [];
  for (let current = folder; !existsSync(join(current, ".git")); current = dirname(current)) {
    if (current === dirname(current)) return [];
    above.unshift(dirname(current));
  }
  const rules = above.flatMap(rulesIn);
  return isIgnored(rules, folder + sep) ? [] : rules;
}

/** The nearest .gitignore with an opinion decides. */
function isIgnored(files: IgnoreFile[], path: string): boolean {
  const verdicts = files.map(({ folder, rules }) => rules.test(path.slice(join(folder, sep).length)));
  return verdicts.findLast((verdict) => verdict.ignored || verdict.unignored)?.ignored ?? false;
}

/**
 * Settles what becomes of files that failed to be read, given by path: a file that the user named is an error, and so
 * is a folder with nothing left. The rest make one notice.
 */
export function reportSkipped(
  listings: Listing[],
  failures: Map<string, string>,
  notify?: (message: string) => void,
): void {
  const skipped = new Set<string>();
  for (const listing of listings) {
    const failed = listing.files.flatMap((file) => failures.get(file.path) ?? []);
    const causes = [...failed, ...listing.skipped];
    if (!listing.folder && failed[0]) throw new UsageError(failed[0]);
    if (failed.length === listing.files.length) {
      const cure =
        causes[0] ?? "Add text, Markdown, code, HTML, PDF, Office or EML files that are not hidden or git-ignored.";
      throw new UsageError(`${listing.name} holds no readable documents. ${cure}`);
    }
    for (const cause of causes) skipped.add(cause);
  }
  const [first] = skipped;
  if (first)
    notify?.(skipped.size === 1 ? `Skipped 1 file. ${first}` : `Skipped ${skipped.size} files. The first: ${first}`);
}
