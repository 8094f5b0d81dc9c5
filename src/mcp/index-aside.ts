import { execFile } from "node:child_process";
import { isUrl } from "../evidence/text/kinds.ts";
import { Interrupted } from "../record/errors.ts";
import { packagePath } from "../run/package-path.ts";
import type { Settings } from "../run/settings.ts";

/**
 * Brings the index of these sources up to date in another process: one large file would keep this one from answering
 * its client. Whatever goes wrong is left for the run to report, as it opens the same index next.
 */
export async function indexAside(sources: string[], { home, cwd }: Settings, signal: AbortSignal): Promise<void> {
  const paths = [...new Set(sources)].filter((source) => !isUrl(source));
  if (paths.length === 0) return;
  const args = [packagePath("dist", "mcp", "indexer.js"), home, cwd, ...paths];
  await new Promise((ended) => execFile(process.execPath, args, { env: {}, signal }, ended));
  if (signal.aborted) throw new Interrupted("Stopped before the debate began.");
}
