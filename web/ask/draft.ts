import { DEFAULT_PROTOCOL, PROFILES } from "../../src/protocols/registry.ts";
import type { Document, Setup, Stakes } from "../../src/record/parts.ts";
import { PASTED, separateCode } from "../../src/record/pasted-code.ts";
import { bringsDocuments, searchRule } from "../../src/record/search-rule.ts";
import { hasTrustedDocuments } from "../../src/record/state.ts";
import type { CheckRequest, Kind, Offer, RunRequest } from "../api.ts";

/** The form's fields. An empty one leaves the choice to the server. */
export interface Draft {
  /** For a check, the pasted document. */
  question: string;
  protocol: Kind;
  /** Null until the user changes them. */
  models: string[] | null;
  search: string;
  rounds: string;
  stakes: Stakes | "";
  lang: string;
  maxCost: string;
  maxMinutes: string;
  /** The day on which a document to check was written. */
  date: string;
  /** Material under review that was pasted, not uploaded. */
  pasted: string;
  /** A check reuses nothing from an earlier one. */
  fresh: boolean;
}

export interface Upload extends Document {
  role: "trusted" | "material";
}

export const BLANK: Draft = {
  question: "",
  protocol: DEFAULT_PROTOCOL,
  models: null,
  search: "",
  rounds: "",
  stakes: "",
  lang: "",
  maxCost: "",
  maxMinutes: "",
  date: "",
  pasted: "",
  fresh: false,
};

export const draftKey = (follows?: string) => (follows ? `draft:${follows}` : "draft");

/** A draft can outlive the server that it was written for, so only what is still on offer counts. */
function modelsOf({ models }: Draft, offer: Offer, earlier?: Setup): string[] {
  const isOffered = (id: string) => offer.models.some((model) => model.id === id);
  if (models) return models.filter(isOffered);
  if (earlier?.models.every(isOffered)) return earlier.models;
  return offer.models.filter((model) => model.default).map(({ id }) => id);
}

export function limitsOf({ maxCost, maxMinutes }: Draft) {
  return {
    ...(maxCost && { maxCost: Number(maxCost) }),
    ...(maxMinutes && { maxTime: Math.round(Number(maxMinutes) * 60_000) }),
  };
}

export function toRequest(draft: Draft, uploads: Upload[], offer: Offer, earlier?: Setup): RunRequest {
  const { question, protocol, search, rounds, stakes, lang, pasted } = draft;
  const isDebate = PROFILES[protocol].searches;
  const isChosen = search === "none" || offer.search.some(({ name }) => name === search);
  const documents = (wanted: Upload["role"]) =>
    uploads.filter(({ role }) => (isDebate ? role : "material") === wanted).map(({ role: _, ...document }) => document);
  return {
    question,
    protocol,
    models: modelsOf(draft, offer, earlier),
    attachments: documents("trusted"),
    material:
      protocol === "check"
        ? []
        : [...documents("material"), ...(pasted.trim() ? [{ name: PASTED, text: pasted }] : [])],
    // Naming a search is the consent for queries that have seen the documents, so a default is never named.
    ...(isDebate && isChosen && { search: [search] }),
    ...(isDebate && rounds && { rounds: Number(rounds) }),
    ...(isDebate && stakes && { stakes }),
    ...(lang && { lang }),
    ...limitsOf(draft),
    ...(earlier && { follow: earlier.id }),
  };
}

export interface Filled {
  draft: Draft;
  uploads: Upload[];
  /** The document to check. */
  files: Document[];
}

/** The form as it would have to be filled in to start this run again. */
export function formFrom(setup: Setup, offer: Offer, attachments: Document[]): Filled {
  const { check, search, material, maxTimeMs } = setup;
  const usual = offer.search.filter((service) => service.default).map(({ name }) => name);
  // Choosing a search lets queries quote the documents, so one is chosen only if that run's could.
  const wasChosen =
    !setup.guardQueries && (String(search) !== String(usual) || attachments.length + material.length > 0);
  const draft = {
    ...BLANK,
    question: check ? "" : setup.question,
    protocol: setup.protocol,
    models: setup.models.every((model) => offer.models.some(({ id }) => id === model)) ? setup.models : null,
    search: search.length === 0 ? "none" : wasChosen ? (search[0] ?? "") : "",
    rounds: `${setup.maxRounds}`,
    stakes: setup.stakes ?? "",
    lang: setup.lang ?? "",
    maxCost: `${setup.maxCostUsd}`,
    maxMinutes: maxTimeMs === null ? "" : `${maxTimeMs / 60_000}`,
    date: check?.document.date ?? "",
    pasted: material.flatMap(({ name, text }) => (name === PASTED ? text : [])).join("\n"),
    fresh: true,
  } satisfies Draft;
  const uploads = [
    ...attachments.map((document): Upload => ({ ...document, role: "trusted" })),
    ...material.filter(({ name }) => name !== PASTED).map((document): Upload => ({ ...document, role: "material" })),
  ];
  return { draft, uploads, files: check ? [{ name: check.document.name, text: check.document.text }] : [] };
}

export function toCheckRequest(request: RunRequest, document: Document, { date, fresh }: Draft): CheckRequest {
  const { question: _question, protocol: _protocol, material: _material, ...options } = request;
  return { ...options, fresh, document: { ...document, ...(date && { date }) } };
}

/** Who would get the text: the chosen models, and the server's own judge and clerk. */
export function destinationsOf(request: RunRequest, { models, judge, clerk }: Offer): string[] {
  const seated = [...models.filter(({ id }) => request.models.includes(id)), judge, clerk];
  return [...new Set(seated.flatMap((model) => model?.destination ?? []))];
}

interface Queries {
  services: string[];
  why?: "home" | "guarded" | "exposed";
  /** The server's own services, which stand in when the run that is followed up was imported. */
  ifImported?: string[];
}

/** Who would get the search queries, and what those could give away. */
export function queriesOf(request: RunRequest, offer: Offer, earlier?: Setup): Queries {
  const { search, protocol, attachments } = request;
  const material = [...request.material, ...(protocol === "check" ? [] : separateCode(request.question).pasted)];
  const labelled = (wanted: (service: Offer["search"][number]) => boolean | undefined) =>
    offer.search.filter(wanted).map(({ label }) => label);
  const usual = labelled((service) => service.default);
  const hasOwnReferences = attachments.length + offer.sources.length > 0;
  const hasReferences = hasOwnReferences || (earlier !== undefined && hasTrustedDocuments(earlier));
  const { from, seesPrivate } = searchRule({
    protocol,
    isNamed: search !== undefined || (usual.length > 0 && !bringsDocuments(request)),
    hasReferences,
    hasMaterial: material.length + (earlier?.material.length ?? 0) > 0,
    earlier,
  });
  const services = {
    nobody: [],
    caller: search ? labelled(({ name }) => search.includes(name)) : usual,
    earlier: earlier?.recipients.queries ?? [],
    default: usual,
  }[from];
  if (!PROFILES[protocol].searches) return { services };
  const isPasted = [...material, ...(earlier?.material ?? [])].some(({ name }) => name === PASTED);
  if (from === "caller" && isPasted && services.length > 0) return { services, why: "guarded" };
  if (from === "caller")
    return { services, ...(services.length > 0 && (hasReferences || seesPrivate) && { why: "exposed" }) };

  const differs = earlier && !hasOwnReferences && usual.length > 0 && usual.join() !== services.join();
  return {
    services,
    ...(from === "nobody" ? { why: "home" } : seesPrivate && services.length > 0 && { why: "guarded" }),
    ...(differs && { ifImported: usual }),
  };
}
