import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { ModelSettings } from "../../../src/models/model.ts";

/** Listens on loopback until the test ends. */
export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

type Send = (response: ServerResponse, bytes: Buffer) => void;

/** A hub that refuses every other repository, with settings that point at it. `sendWeights` can misbehave. */
export async function startHub(repositories: Record<string, Record<string, Buffer>>, sendWeights?: Send) {
  const requests: IncomingMessage[] = [];
  const url = await listen(
    createServer((request, response) => {
      requests.push(request);
      const { pathname } = new URL(request.url ?? "", url);
      const listed = repositories[/^\/api\/models\/(.+)\/tree\/main$/.exec(pathname)?.[1] ?? ""];
      if (listed) {
        const entries = Object.entries(listed).map(([path, bytes]) => {
          return {
            type: "file",
            path,
            size: bytes.length,
            lfs: { oid: createHash("sha256").update(bytes).digest("hex") },
          };
        });
        return response.end(JSON.stringify(entries));
      }
      const [, repository = "", path = ""] = /^\/(.+)\/resolve\/main\/(.+)$/.exec(pathname) ?? [];
      const bytes = repositories[repository]?.[path];
      if (!bytes) return response.writeHead(403).end();
      const from = Number(/\d+/.exec(request.headers.range ?? "0"));
      response.writeHead(from ? 206 : 200, { "content-length": bytes.length - from });
      if (sendWeights && !path.endsWith(".json")) return sendWeights(response, bytes.subarray(from));
      return response.end(bytes.subarray(from));
    }),
  );
  const home = mkdtempSync(join(tmpdir(), "colosseum-local-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const told: string[] = [];
  const settings: ModelSettings = {
    env: { HF_ENDPOINT: url },
    baseUrls: {},
    commands: {},
    home,
    notify: (message) => told.push(message),
    progress: (_task, done, total) => told.push(done === total ? "all" : "part"),
  };
  const filesOnDisk = () =>
    readdirSync(home, { recursive: true, withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? [entry.name] : [],
    );
  return { url, requests, settings, told, filesOnDisk };
}
