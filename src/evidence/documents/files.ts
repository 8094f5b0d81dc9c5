import { type BigIntStats, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { UsageError } from "../../record/errors.ts";
import type { Skipped } from "../../record/intake.ts";
import { kindOf } from "../text/kinds.ts";
import { type IgnoreFile, inheritedRules, isIgnored, rulesIn } from "./ignored.ts";
import { unreadable } from "./read.ts";

const MOST_FILES = 100_000;
const PACKAGE_FOLDERS = new Set(["node_modules", "site-packages"]);
/** What programs keep for themselves, and nobody takes for a document. */
const BOOKKEEPING = /^(?:\.git|\.gitignore|\.gitkeep|\.DS_Store|__pycache__|~\$.*)$/;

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
  skipped: Skipped[];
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
    if (BOOKKEEPING.test(entry.name)) continue;
    const isHidden = entry.name.startsWith(".") || PACKAGE_FOLDERS.has(entry.name);
    const kind = kindOf(entry.name);
    const skip = (why: Skipped["why"]) => listing.skipped.push({ name, why });
    try {
      if (isHidden || isIgnored(rules, entry.isDirectory() ? path + sep : path)) skip("ignored");
      else if (entry.isDirectory()) walk(listing, name, path, rules);
      else if (entry.isSymbolicLink()) skip("link");
      else if (!entry.isFile() || kind === "binary") skip("binary");
      else if (kind) listing.files.push(fileOf(name, path, statSync(path, { bigint: true })));
      // An empty marker, such as `py.typed`, has nothing to miss.
      else if (statSync(path).size > 0) skip("unknown");
    } catch (error) {
      if (error instanceof UsageError) throw error;
      listing.skipped.push({ name, why: "unreadable", detail: unreadable(name, error).message });
    }
    if (listing.files.length > MOST_FILES) {
      throw new UsageError(`${listing.name} holds more than ${MOST_FILES} files. Name a smaller folder.`);
    }
  }
}

function causeOf({ name, why, detail }: Skipped): string[] {
  if (why === "unknown") return [`Cannot tell what ${name} holds. If it is text, name the file itself.`];
  return detail ? [detail] : [];
}

/**
 * Settles what becomes of files that failed to be read, given by path: a file that the user named is an error, and so
 * is a folder with nothing left. Returns all that was skipped, and gives one notice of what may have been meant.
 */
export function settleSkipped(
  listings: Listing[],
  failures: Map<string, string>,
  notify?: (message: string) => void,
): Skipped[] {
  const read = new Set(
    listings.flatMap(({ files }) => files.flatMap(({ name, path }) => (failures.has(path) ? [] : name))),
  );
  const skipped = listings.flatMap((listing) => {
    const failed = listing.files.filter(({ path }) => failures.has(path));
    const named = ({ name, path }: File): Skipped => ({ name, why: "unreadable", detail: failures.get(path) });
    if (failed.length === listing.files.length) {
      const [cause = "Add text, Markdown, code, HTML, PDF, Office or EML files that are not hidden or git-ignored."] = [
        ...failed.map(named),
        ...listing.skipped,
      ].flatMap(causeOf);
      throw new UsageError(listing.folder ? `${listing.name} holds no readable documents. ${cause}` : cause);
    }
    // Nothing is lost with an empty file, or with one that was also named by itself.
    return [
      ...failed.filter(({ size }) => size !== 0).map(named),
      ...listing.skipped.filter(({ name }) => !read.has(name)),
    ];
  });
  const causes = [...new Set(skipped.flatMap(causeOf))];
  if (causes.length === 1) notify?.(`Skipped 1 file. ${causes[0]}`);
  if (causes.length > 1) notify?.(`Skipped ${causes.length} files. The first: ${causes[0]}`);
  return skipped;
}
