import { parseJson } from "../../common/json.ts";
import { SPENT_ACCOUNT } from "../../common/providers.ts";
import { messageOf } from "../../record/errors.ts";
import { oneLine } from "../one-line.ts";
import { isObject } from "../schema.ts";
import type { Headers } from "./transport.ts";

/** `schemas`: too many new ones for now. `lost`: the server took the request, and its reply broke off or is unusable. */
export type FaultKind =
  | "busy"
  | "schemas"
  | "passing"
  | "lost"
  | "timeout"
  | "unreachable"
  | "key"
  | "workspace"
  | "quota"
  | "missing"
  | "overflow"
  | "invalid"
  | "refused";

/** One failed request. The message is the server's own account of it. */
export class Fault extends Error {
  override name = "Fault";
  readonly kind: FaultKind;
  /** How long the server asked us to wait. */
  readonly delayMs: number | undefined;

  constructor(kind: FaultKind, cause: string, delayMs?: number) {
    super(oneLine(cause, 400).replace(/\.$/, ""));
    this.kind = kind;
    this.delayMs = delayMs;
  }
}

/** Whom a message is about, and what its cure should name. */
export interface Party {
  name: string;
  /** Where the key comes from. */
  keyName: string;
}

const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|EPROTO|CONNECT_TIMEOUT|CERT|SSL|TLS|SIGNATURE|^Proxy response/;
const OVERFLOW =
  /exceed_context_size|context[_ ](length|window)|prompt is too long|input token count|input (is )?too long|available context/i;
const TOO_MANY_SCHEMAS = /(schema|grammar).?compilation.{0,12}limit/i;
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key|authentication_error/i;

export function faultOfResponse(status: number, headers: Headers, body: string): Fault {
  const parsed = parseJson(body);
  const error = isObject(parsed) ? parsed.error : undefined;
  const inside = status < 300;
  const code = inside ? (isObject(error) && Number(error.code ?? error.status)) || 502 : status;
  const cause = causeIn(parsed) ?? body.slice(0, 4000).replace(/<[^<>]*>/g, " ");
  const retry = headers["x-should-retry"];
  let kind = kindOf(code, body);
  if (retry === "false" && (kind === "passing" || kind === "busy")) kind = "refused";
  if (retry === "true" && !["busy", "schemas", "quota"].includes(kind)) kind = "passing";
  // A gateway that gave up waiting did not stop the model behind it.
  if (kind === "passing" && (inside || status === 504)) kind = "lost";
  const label = inside ? `error inside HTTP ${status}` : `HTTP ${status}`;
  return new Fault(kind, cause.trim() ? `${label}: ${cause}` : label, delayOf(headers, body));
}

export function faultOfError(error: unknown, redact = (text: string) => text): Fault {
  if (error instanceof Fault) return error;
  const code = isObject(error) && typeof error.code === "string" ? error.code : "";
  const cause = redact(messageOf(error) || code);
  return new Fault(UNREACHABLE.test(code) || UNREACHABLE.test(cause) ? "unreachable" : "lost", cause);
}

/** One line: what happened, the server's own words, then the cure. */
export function explain(fault: Fault, { name, keyName }: Party): string {
  const later = "Try again later, or use another model";
  const wait = fault.delayMs ? `It asks for a wait of ${Math.ceil(fault.delayMs / 1000)} s. ` : "";
  const [what, cure] = {
    busy: ["is rate-limited or overloaded", wait + later],
    schemas: ["takes no more new schemas for now", wait + later],
    passing: ["failed", wait + later],
    lost: ["failed", wait + later],
    timeout: ["did not answer in time", later],
    unreachable: ["cannot be reached", "Check that it is running, and check its base URL and your network"],
    key: ["refused the key", `Set ${keyName} to a valid key`],
    workspace: ["does not know which workspace the key is to use", "Set ANTHROPIC_WORKSPACE_ID to its id"],
    quota: ["has no quota or credit left", "Add credit or raise the account's limit, or use another model"],
    missing: ["was not found, or is retired", "Check the model's name and the base URL"],
    overflow: ["cannot fit the prompt in its context", "Give it less material, or use a larger context"],
    invalid: ["refused the request", "Try another model"],
    refused: ["refused the request", "Check the base URL and your access, or use another model"],
  }[fault.kind];
  return `${name} ${what} (${fault.message}). ${cure}.`;
}

function kindOf(status: number, body: string): FaultKind {
  if (status === 402 || SPENT_ACCOUNT.test(body)) return "quota";
  if (TOO_MANY_SCHEMAS.test(body)) return "schemas";
  if (/anthropic-workspace-id/i.test(body) && status === 400) return "workspace";
  if (status === 401 || BAD_KEY.test(body)) return "key";
  // llama.cpp's words when parallel calls, each of which fits alone, fill the context that they share.
  if (status === 429 || /context size has been exceeded/i.test(body)) return "busy";
  if (status === 413 || OVERFLOW.test(body)) return "overflow";
  if (status === 403) return /moderation|flagged|scope|region|country/i.test(body) ? "refused" : "key";
  if (status === 404 || status === 410) return "missing";
  if (status === 409 || status === 503 || status === 529) return "busy";
  if (status === 400 || status === 422 || status === 501) return "invalid";
  if (status >= 500 && /grammar|json.schema|response_format/i.test(body)) return "invalid";
  return status === 408 || status >= 500 ? "passing" : "refused";
}

function causeIn(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.length > 0 ? JSON.stringify(value) : undefined;
  if (!isObject(value)) return undefined;
  const cause = causeIn(value.error) ?? causeIn(value.message) ?? causeIn(value.detail) ?? causeIn(value.title);
  // OpenRouter says only "Provider returned error", and keeps the cause beside it.
  const upstream = isObject(value.metadata) && value.metadata.raw;
  return typeof upstream === "string" ? `${cause}: ${causeIn(parseJson(upstream)) ?? upstream}` : cause;
}

function delayOf(headers: Headers, body: string): number | undefined {
  const after = String(headers["retry-after"]);
  const delay = [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, delay);
}
