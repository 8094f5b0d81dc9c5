import type { Jury, Role, Seat } from "../record/parts.ts";
import type { Labels } from "./labels.ts";

const LONG_NAME = 30;

/** Both a verdict and a running state will do. */
interface Cast {
  seats: (Seat & { role: Role | null })[];
  jury: Jury | null;
}

/** A seat's model with its persona or its latest role; the judge or the devil's advocate with their model. */
export function speakerName(cast: Cast, id: string, labels: Labels): string {
  return nameOf(cast, id, labels, true);
}

/** The name without a role that may have been switched since, for telling of earlier rounds. */
export function steadyName(cast: Cast, id: string, labels: Labels): string {
  return nameOf(cast, id, labels, false);
}

export function jurorNames(jury: Jury, labels: Labels): string[] {
  const jobs = ["judge", "advocate", "expert"] as const;
  return jobs.flatMap((job) => (jury[job] ? `${jury[job]} (${labels.role[job]})` : []));
}

function nameOf({ seats, jury }: Cast, id: string, labels: Labels, withRole: boolean): string {
  if (id === "judge" || id === "advocate") return jury ? `${jury[id]} (${labels.role[id]})` : labels.role[id];
  const seat = seats.find((candidate) => candidate.id === id);
  if (!seat) return id;
  // A long name that every seat shares is given once, among the details, and not on every line.
  if (seat.persona && seats.every(({ model }) => model === seat.model) && seat.model.length > LONG_NAME)
    return labels.persona[seat.persona];
  if (seat.persona) return `${seat.model} (${labels.persona[seat.persona]})`;
  if (!seat.votes) return `${seat.model} (${labels.role.witness})`;
  const twins = seats.filter((other) => other.votes && other.model === seat.model);
  const name = twins.length > 1 ? `${seat.model} #${twins.indexOf(seat) + 1}` : seat.model;
  return withRole && seat.role ? `${name} (${labels.role[seat.role]})` : name;
}
