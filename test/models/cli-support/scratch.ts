import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { ModelRequest, ModelSettings } from "../../../src/models/model.ts";

export const REQUEST: ModelRequest = {
  name: "draft",
  system: "Answer briefly.",
  prompt: "프랑스의 수도는?",
  schema: {
    type: "object",
    properties: { answer: { type: "string" } },
    required: ["answer"],
    additionalProperties: false,
  },
  temperature: 0.3,
  maxOutputTokens: 100,
  seed: 1,
};

export const NEVER = new AbortController().signal;

/** A home folder and a PATH that hold only what the test puts there, and Node. */
export function scratchMachine(env: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), "colosseum-cli-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  const notices: string[] = [];
  const settings: ModelSettings = {
    env: { HOME: home, PATH: bin, ...env },
    baseUrls: {},
    commands: {},
    home: join(home, "project", "data"),
    notify: (message) => notices.push(message),
    progress: () => {},
  };
  function write(name: string, content: string | object, mode = 0o644): string {
    const path = join(home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode });
    return path;
  }
  return { home, bin, settings, notices, write };
}

export type Machine = ReturnType<typeof scratchMachine>;
