import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A file of the package. It is found from the package's root, because the command is bundled. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("colosseum-debate/package.json")), ...parts);
}
