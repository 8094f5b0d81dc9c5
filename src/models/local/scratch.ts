import { existsSync, rmSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

export interface Scratch {
  path: string;
  remove(): void;
}

/** A private folder that lasts no longer than this process; one left by a killed process is removed here. */
export async function createScratch(home: string): Promise<Scratch> {
  const root = join(home, "models", ".scratch");
  await mkdir(root, { recursive: true, mode: 0o700 });
  for (const name of await readdir(root)) {
    if (hasEnded(Number.parseInt(name, 10))) await rm(join(root, name), { recursive: true, force: true });
  }
  const path = await mkdtemp(join(root, `${process.pid}-`));
  const remove = () => {
    process.off("exit", remove);
    rmSync(path, { recursive: true, force: true });
  };
  process.on("exit", remove);
  return { path, remove };
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Moves to `path` the file or folder that `write` made. Each writer has its own, so two can race safely. */
export async function store(path: string, home: string, write: (folder: string) => Promise<string>): Promise<void> {
  const scratch = await createScratch(home);
  try {
    const partial = await write(scratch.path);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await rename(partial, path).catch((error) => {
      // A folder cannot replace the one that a rival has put there.
      if (!existsSync(path)) throw error;
    });
  } finally {
    scratch.remove();
  }
}
