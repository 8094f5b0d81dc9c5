import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "./codes.ts";

/** How long a holder that cannot be looked at may stay silent. */
export const EXPIRY_MS = 60_000;
/** Where a process's start cannot be read, a live pid may be a stranger's, so it is believed only this long. */
const UNPROVEN_EXPIRY_MS = 10 * 60_000;

/** One open store in one process. */
export interface Holder {
  /** Equal only for processes that see the same pids. */
  machine: string;
  pid: number;
  started: string | null;
  store: string;
}

export function newHolder(): string {
  const started = inspect(process.pid)?.started ?? null;
  return JSON.stringify({ machine: thisMachine(), pid: process.pid, started, store: randomUUID() } satisfies Holder);
}

export function isAlive(holder: string, silentMs: number): boolean {
  const { machine, pid, started } = JSON.parse(holder) as Holder;
  if (machine !== thisMachine()) return silentMs < EXPIRY_MS;
  if (!exists(pid)) return false;
  const found = inspect(pid);
  if (!found || started === null) return silentMs < UNPROVEN_EXPIRY_MS;
  return !found.isZombie && found.started === started;
}

let machine: string | undefined;

/** Containers can share a hostname and a boot, but then their pid namespaces tell them apart. */
function thisMachine(): string {
  try {
    machine ??= `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    // On Linux a hostname proves nothing, so such a process is known by its heartbeat alone.
    machine = process.platform === "linux" ? randomUUID() : hostname();
  }
  return machine;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

function inspect(pid: number): { isZombie: boolean; started: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The fields follow the program's name, which may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { isZombie: fields[0] === "Z", started: fields[19] };
  } catch {
    return undefined;
  }
}
