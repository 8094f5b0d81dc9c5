import { cpus } from "node:os";

const INTERVAL_MS = 500;

/**
 * Keeps reporting how many cores other programs leave free, from 1 to `most`; returns the way to stop.
 * llama.cpp's threads wait for each other by spinning, so one thread too many slows a reply several times over.
 */
export function watchFreeCores(most: number, report: (cores: number) => void): () => void {
  let last = sample();
  const timer = setInterval(() => {
    const now = sample();
    const taken = (now.othersMs - last.othersMs) / (now.atMs - last.atMs);
    report(Math.max(1, Math.min(most, Math.round(Math.max(most, now.cores) - taken))));
    last = now;
  }, INTERVAL_MS).unref();
  return () => clearInterval(timer);
}

function sample() {
  const cores = cpus();
  const busyMs = cores.reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
  const own = process.cpuUsage();
  return { cores: cores.length, othersMs: busyMs - (own.user + own.system) / 1000, atMs: performance.now() };
}
