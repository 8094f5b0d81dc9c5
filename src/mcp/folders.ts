import { realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { isUrl } from "../evidence/text/kinds.ts";
import { UsageError } from "../record/errors.ts";

function realPath(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** The names that lead from a folder down to a path, or null if the path lies elsewhere. */
function stepsDown(folder: string, path: string): string[] | null {
  const way = relative(folder, path);
  const steps = way.split(sep);
  return isAbsolute(way) || steps[0] === ".." ? null : steps;
}

/** The folders whose files a caller may name. */
export class Folders {
  readonly roots: string[];
  readonly #cwd: string;

  constructor(names: string[], cwd: string) {
    this.#cwd = cwd;
    this.roots = names.map((name) => {
      // An empty name is most often a variable that was not set, and must not stand for the working folder.
      const root = name.trim() && realPath(resolve(cwd, name));
      if (root && statSync(root).isDirectory()) return root;
      throw new UsageError(`--folder is wrong: "${name}" is not a folder. Check the path.`);
    });
  }

  /** The name under which the engine is to read what a caller named. */
  admit(name: string): string {
    // The engine trusts a URL that it is given by name, even one on the local network.
    if (isUrl(name)) throw new UsageError(`Cannot read ${name}: this server takes no URLs. Pass the text itself.`);
    const [first] = this.roots;
    if (!first)
      throw new UsageError("This server may read no files. Pass the text itself, or start it with --folder PATH.");
    const path = realPath(resolve(first, name));
    const ways = this.roots.map((root) => (path ? stepsDown(root, path) : null)).filter((steps) => steps !== null);
    // One message for both, so that a caller cannot learn what exists elsewhere.
    if (!path || ways.length === 0)
      throw new UsageError(`Cannot read ${name}: there is no such file below ${this.roots.join(" or ")}.`);
    if (ways.every((steps) => steps.some((step) => step.startsWith("."))))
      throw new UsageError(`Cannot read ${name}: hidden files and folders may hold secrets. Leave it out.`);
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory())
      throw new UsageError(`Cannot read ${name}: it is neither a file nor a folder. Leave it out.`);
    const steps = stepsDown(this.#cwd, path);
    return steps ? steps.join(sep) || "." : path;
  }
}
