import type { ProtocolName } from "../src/protocols/registry.ts";
import type { Document, Stakes } from "../src/record/parts.ts";

export type Kind = ProtocolName;

interface Seated {
  id: string;
  destination: string;
}

export interface Offer {
  models: (Seated & { default: boolean })[];
  judge: Seated | null;
  clerk: Seated | null;
  lineups: Record<string, string[]>;
  search: { name: string; label: string; default: boolean }[];
  sources: string[];
  maxCostUsd: number;
  maxTimeMs: number | null;
  notices: string[];
}

export interface Summary {
  id: string;
  question: string;
  protocol: Kind;
  createdAt: string;
  status: "queued" | "running" | "interrupted" | "failed" | "finished";
  outcome: string | null;
  confidence: string | null;
  answer: string | null;
}

export interface RunRequest {
  question: string;
  protocol: Kind;
  models: string[];
  search?: string[];
  rounds?: number;
  stakes?: Stakes;
  lang?: string;
  maxCost?: number;
  maxTime?: number;
  follow?: string;
  attachments: Document[];
  material: Document[];
}

export interface CheckRequest extends Omit<RunRequest, "question" | "protocol" | "material" | "follow"> {
  document: Document & { date?: string };
  fresh: boolean;
}

export interface Activity {
  task: string;
  doneBytes: number;
  totalBytes: number;
}

/** The server did not answer, or not to the end. */
export class Unreachable extends Error {}

function unreachable(): never {
  throw new Unreachable();
}

async function call<Reply>(path: string, init?: RequestInit): Promise<Reply> {
  const response = await fetch(path, init).catch(unreachable);
  const { ok, status } = response;
  if (ok) return status === 204 ? (null as Reply) : response.json().catch(unreachable);
  const error = (await response.json().catch(() => null))?.error;
  // A proxy answers with a page of its own while the server behind it is away.
  if (!error && status >= 502) unreachable();
  throw new Error(error ?? `HTTP ${status}`);
}

function begin(path: string, request: object) {
  const headers = { "content-type": "application/json" };
  return call<{ id: string }>(path, { method: "POST", headers, body: JSON.stringify(request) });
}

export const runPath = (id: string) => `/runs/${encodeURIComponent(id)}`;
export const apiPath = (id: string) => `/api${runPath(id)}`;

export const api = {
  offer: () => call<Offer>("/api/setup"),
  activity: () => call<Activity | null>("/api/activity"),
  read: (file: File) =>
    call<Document>(`/api/documents?${new URLSearchParams({ name: file.name })}`, {
      method: "POST",
      headers: { "content-type": "application/octet-stream" },
      body: file,
    }),
  start: (request: RunRequest) => begin("/api/runs", request),
  check: (request: CheckRequest) => begin("/api/checks", request),
  list: (query: Record<string, string>) => call<Summary[]>(`/api/runs?${new URLSearchParams(query)}`),
  // A finished run answers with its verdict, which has no status.
  status: async (id: string) => (await call<Partial<Summary>>(apiPath(id))).status ?? "finished",
  attachments: (id: string) => call<Document[]>(`${apiPath(id)}/attachments`),
  cancel: (id: string) => call(`${apiPath(id)}/cancel`, { method: "POST" }),
  resume: (id: string, changes: object) => begin(`${apiPath(id)}/resume`, changes),
  delete: (id: string) => call(apiPath(id), { method: "DELETE" }),
};
