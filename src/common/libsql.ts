import { createRequire } from "node:module";
import type Libsql from "libsql";
import { UsageError } from "../record/errors.ts";

export function connectSqlite(file: string, options?: Libsql.Options): Libsql.Database {
  return new (loadLibsql())(file, options);
}

/** Not imported, since Node 20 ends the process when that fails, even if the error is caught. */
function loadLibsql(): typeof Libsql {
  try {
    return createRequire(import.meta.url)("libsql");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw new UsageError(
      "SQLite's binary is missing, since npm ships it as an optional package. Install again without --omit=optional.",
    );
  }
}
