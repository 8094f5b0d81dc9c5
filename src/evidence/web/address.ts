import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

/** The reader may not go there. Unlike a page that merely failed, such a result is not cited at all. */
export class RefusedAddress extends Error {}

const LOCAL_NAME = /^[^.]*$|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/;
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.kind() === "ipv4") return address.range() === "unicast";
  // On an IPv6-only network, IPv4 sites are reached through this prefix.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
  return address.range() === "unicast" && address.match(GLOBAL_IPV6);
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.+$/g, "");
}

/** Whether the URL alone shows a private host. `URL` has already normalised forms such as `0x7f.1`. */
export function looksPrivate(url: URL): boolean {
  const host = hostOf(url);
  return ipaddr.isValid(host) ? !isPublicAddress(host) : LOCAL_NAME.test(host);
}

/** A name that does not resolve here is not private: a proxy may still know it. */
export async function resolvesPrivately(url: URL): Promise<boolean> {
  const found = await lookup(hostOf(url), { all: true }).catch(() => []);
  return found.some(({ address }) => !isPublicAddress(address));
}

export function refusalOf(host: string): RefusedAddress {
  return new RefusedAddress(`${host} is a private address`);
}

/** Checks the very addresses that the socket will use, so a name cannot change its answer after the check. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }).then(
    (found) => {
      const [first] = found;
      if (!first || found.some(({ address }) => !isPublicAddress(address))) callback(refusalOf(hostname), []);
      else if (options.all) callback(null, found);
      else callback(null, first.address, first.family);
    },
    (error) => callback(error, []),
  );
};
