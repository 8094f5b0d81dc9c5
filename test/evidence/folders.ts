import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Evidence } from "../../src/evidence/evidence.ts";
import { openEvidence } from "../../src/evidence/open.ts";

export const web = { env: {}, baseUrls: {}, privateOrigins: [], reliability: {} };

/** A scratch working folder with these files, and a way to open evidence in it. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "colosseum-documents-"));
  const home = join(cwd, "home");
  const notices: string[] = [];
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));

  function write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  for (const [name, content] of Object.entries(files)) write(name, content);

  async function open(sources: string[], more: Partial<Parameters<typeof openEvidence>[0]> = {}) {
    const notify = (message: string) => notices.push(message);
    const evidence = await openEvidence({ sources, attachments: [], services: [], web, home, cwd, notify, ...more });
    onTestFinished(() => evidence.close());
    return evidence;
  }
  return { cwd, home, notices, write, open };
}

export function query(text: string, limit = 10) {
  return { text, outward: "public words", topics: [], lang: "en", limit };
}

export async function find(evidence: Evidence, text: string, limit?: number) {
  return (await evidence.search(query(text, limit), new AbortController().signal)).excerpts;
}

export async function locations(evidence: Evidence, text: string, limit?: number) {
  return (await find(evidence, text, limit)).map((excerpt) => excerpt.origin.location);
}
