import { type Block, type Field, field, fields, section, styled } from "../document.ts";
import { formatDuration, formatScores, formatUsage } from "../format.ts";
import { describeFate, describeRetrial } from "../phrases.ts";
import { jurorNames } from "../speakers.ts";
import type { Report } from "./pieces.ts";
import { agreementField } from "./summary.ts";

export function details(report: Report): Block[] {
  const { verdict, labels } = report;
  const names = labels.field;
  return section(
    labels.section.details,
    fields(
      ...(verdict.protocol === "panel" ? [] : debateFields(report)),
      field(names.wrongIf, verdict.wrongIf),
      field(names.models, [...new Set(verdict.seats.map((seat) => seat.model))].join(", ")),
      field(names.jury, verdict.jury && jurorNames(verdict.jury, labels).join(", ")),
      field(names.clerk, verdict.clerk),
      field(names.usage, formatUsage(verdict.usage, labels)),
      field(names.time, formatDuration(verdict.elapsedMs, labels)),
      field(names.run, [styled("code", verdict.id), ` · ${verdict.createdAt.slice(0, 10)}`]),
      field(names.follows, verdict.follows && styled("code", verdict.follows)),
    ),
  );
}

function debateFields(report: Report): Field[] {
  const { verdict, labels } = report;
  const { searches, scores, retrials, objection, lang } = verdict;
  const initial = searches.filter((search) => search.round === 0).length;
  return [
    field(
      labels.field.searches,
      searches.length ? labels.searchSplit(initial, searches.length - initial) : labels.none,
    ),
    agreementField(report),
    field(labels.field.score, ...(scores ? [formatScores(scores), styled("faint", labels.scoreNote)] : [])),
    field(
      labels.field.retrials,
      retrials.length === 0 && labels.none,
      ...retrials.map((retrial) => describeRetrial(retrial, lang)),
    ),
    field(labels.field.objection, objection && describeFate(objection, lang)),
  ];
}
