// Who may get a run's queries. The engine obeys this, and the web page tells its user by it beforehand.

import type { ProtocolName } from "../protocols/registry.ts";
import { PROFILES } from "../protocols/registry.ts";
import type { Setup } from "./parts.ts";
import { hasTrustedDocuments } from "./state.ts";

interface Asked {
  protocol: ProtocolName;
  /** The caller named a search for this run. */
  isNamed: boolean;
  /** Its own, or inherited. */
  hasReferences: boolean;
  hasMaterial: boolean;
  /** The run that it follows up. */
  earlier: Setup | undefined;
}

interface SearchRule {
  /** Whose choice of services holds. */
  from: "nobody" | "caller" | "earlier" | "default";
  /** The debaters see private text besides the references, so queries that they write could give it away. */
  seesPrivate: boolean;
}

/** Only a search that the caller names for this run may be sent queries that have seen the user's documents. */
export function searchRule({ protocol, isNamed, hasReferences, hasMaterial, earlier }: Asked): SearchRule {
  const unnamed = hasReferences ? "nobody" : earlier && PROFILES[earlier.protocol].searches ? "earlier" : "default";
  return {
    from: !PROFILES[protocol].searches ? "nobody" : isNamed ? "caller" : unnamed,
    seesPrivate: hasMaterial || (earlier !== undefined && (earlier.guardQueries || hasTrustedDocuments(earlier))),
  };
}

/** A server's own search counts as named for its own sources, but not for a request that brings documents. */
export function bringsDocuments(request: { follow?: string; attachments?: unknown[]; material?: unknown[] }): boolean {
  return request.follow !== undefined || Boolean(request.attachments?.length || request.material?.length);
}
