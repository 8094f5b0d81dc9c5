// Profiles import nothing else and the protocols load on demand, so any layer, and the web page, may read this.
import { check } from "./check/profile.ts";
import { colosseum } from "./colosseum/profile.ts";
import { panel } from "./panel/profile.ts";
import type { Protocol } from "./protocol.ts";

export const PROFILES = { colosseum, panel, check };

const LOADERS: Record<ProtocolName, () => Promise<{ protocol: Protocol }>> = {
  colosseum: () => import("./colosseum/protocol.ts"),
  panel: () => import("./panel/protocol.ts"),
  check: () => import("./check/protocol.ts"),
};

export type ProtocolName = keyof typeof PROFILES;
export type QuestionProtocol = {
  [Name in ProtocolName]: (typeof PROFILES)[Name]["subject"] extends "question" ? Name : never;
}[ProtocolName];

export const PROTOCOL_NAMES = Object.keys(PROFILES) as ProtocolName[];
export const QUESTION_PROTOCOLS = PROTOCOL_NAMES.filter(
  (name): name is QuestionProtocol => PROFILES[name].subject === "question",
);
export const DEFAULT_PROTOCOL = "colosseum";
export const PROTOCOL_HELP = QUESTION_PROTOCOLS.map((name) => `${name} ${PROFILES[name].summary}`).join("; ");

export async function loadProtocol(name: ProtocolName): Promise<Protocol> {
  return (await LOADERS[name]()).protocol;
}
