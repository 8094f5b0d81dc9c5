import { profileWords } from "../../protocols/profile.ts";
import { type Block, type Field, field, fields, line, section, styled } from "../document.ts";
import { formatDuration, formatPercent, formatScores, formatUsage } from "../format.ts";
import { describeEnding, describeRetrial } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { jurorNames } from "../speakers.ts";
import { spoken } from "./pieces.ts";

export function recipients({ state, verdict, words }: Scene): Field[] {
  const { text = [], queries = [] } = (verdict ?? state?.setup)?.recipients ?? {};
  return [
    field(words.textWentTo, text.map((name) => words.given.get(name) ?? name).join(", ")),
    field(words.queriesWentTo, queries.join(", ") || words.nobody),
  ];
}

/** What stands under the question. */
export function about(scene: Scene): Field[] {
  const { state, verdict, profile, labels, words, lang, live } = scene;
  const documents = [
    ...(state?.setup.attachments ?? []).map((name) => `${name} (${labels.source.trusted})`),
    ...(state?.setup.material ?? []).map(({ name }) => `${words.given.get(name) ?? name} (${labels.source.material})`),
  ];
  const date = state?.setup.today ?? verdict?.date;
  return [
    field(words.date, date ?? null),
    field(labels.field.protocol, !profile.searches && profileWords(profile, lang).name),
    field(words.followsUp, spoken(state?.setup.follows?.question ?? verdict?.earlierQuestion ?? "")),
    field(words.documents, documents.join(", ")),
    ...(live ? recipients(scene) : [field(words.searched, verdict?.recipients.queries.join(", ") ?? null)]),
  ];
}

export function stopped({ state, live, words }: Scene): Block[] {
  if (!state || live || state.status === "finished") return [];
  const blocks = [...line("", state.failure), ...line("faint", words.noVerdict)];
  const look = `notice stopped ${state.failure ? "bad" : "plain"}`;
  return section(state.failure ? words.failed : words.interrupted, blocks, { look });
}

export function details(scene: Scene): Block[] {
  const { record, state, verdict, profile, labels, lang, live } = scene;
  if (live) return [];
  const { searches, retrials, jury, seats } = record;
  const names = labels.field;
  const initial = searches.filter((search) => search.round === 0).length;
  const blocks = fields(
    field(names.rounds, verdict && profile.searches && `${verdict.rounds.length}/${verdict.maxRounds}`),
    field(names.ended, verdict && describeEnding(verdict, labels)),
    field(
      names.agreement,
      verdict &&
        labels.agreement(formatPercent(verdict.confidence.blindAgreement), formatPercent(verdict.confidence.agreement)),
    ),
    field(names.searches, searches.length > 0 && labels.searchSplit(initial, searches.length - initial)),
    field(
      names.score,
      ...(verdict?.scores ? [formatScores(verdict.scores, labels), styled("faint", labels.scoreNote)] : []),
    ),
    field(
      names.retrials,
      profile.searches && retrials.length === 0 && labels.none,
      ...retrials.map((retrial) => describeRetrial(retrial, lang)),
    ),
    field(names.models, [...new Set(state?.setup.models ?? seats.map((seat) => seat.model))].join(", ")),
    field(names.jury, jury && jurorNames(jury, labels).join(", ")),
    field(names.clerk, record.clerk),
    field(names.usage, formatUsage(record.usage, labels)),
    field(names.time, formatDuration(record.elapsedMs, labels)),
    ...recipients(scene),
    field(names.run, styled("code", (verdict ?? state?.setup)?.id ?? "")),
  );
  return section(labels.section.details, blocks, { id: "details" });
}
