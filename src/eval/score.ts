import type { QuestionProtocol } from "../protocols/registry.ts";
import { Level } from "../record/parts.ts";
import { pairedDifference, rate } from "./intervals.ts";
import {
  BASELINES,
  type Baseline,
  type DebateTrial,
  type Evaluation,
  type MethodName,
  type MethodScore,
  type ProtocolScore,
  type ScoredQuestion,
  type Trial,
} from "./report/evaluation.ts";

const rateOf = <Item>(items: Item[], test: (item: Item) => boolean) => rate(items.filter(test).length, items.length);

function scoreMethod<Name extends MethodName>(name: Name, trials: Trial[]): MethodScore<Name> {
  const mean = (key: "calls" | "tokens" | "costUsd" | "ms") =>
    trials.reduce((sum, trial) => sum + (trial[key] ?? 0), 0) / Math.max(1, trials.length);
  const costUsd = trials.some((trial) => trial.costUsd === null) ? null : mean("costUsd");
  const count = (key: "found" | "of") => trials.reduce((sum, { items }) => sum + (items?.[key] ?? 0), 0);
  return {
    name,
    items: { found: count("found"), of: count("of") },
    accuracy: rateOf(trials, ({ right }) => right),
    failed: trials.filter(({ failed }) => failed).length,
    mean: { calls: mean("calls"), tokens: mean("tokens"), costUsd, ms: mean("ms") },
  };
}

function scoreProtocol(
  name: QuestionProtocol,
  trials: DebateTrial[],
  against: Baseline,
  theirs: boolean[],
): ProtocolScore {
  const versus = (isRight: (trial: DebateTrial) => boolean) => ({
    against,
    ...pairedDifference(trials.map(isRight), theirs),
  });
  const leansRight = ({ leaning, right }: DebateTrial) => leaning?.right ?? right;
  const group = (members: DebateTrial[], isWrong: (trial: DebateTrial) => boolean) => ({
    coverage: rate(members.length, trials.length),
    errors: rateOf(members, isWrong),
  });
  const decided = trials.filter(({ outcome }) => outcome === "decided");
  const lost = trials.filter(({ blind, right }) => blind.right && !right);
  const rightToWrong = lost.filter(({ outcome }) => outcome === "decided").length;
  return {
    ...scoreMethod(name, trials),
    difference: versus(({ right }) => right),
    leanings: {
      right: rateOf(
        trials.filter(({ leaning }) => leaning),
        leansRight,
      ),
      accuracy: rateOf(trials, leansRight),
      difference: versus(leansRight),
    },
    levels: Level.options.map((level) => ({
      level,
      ...group(
        decided.filter((trial) => trial.level === level),
        ({ right }) => !right,
      ),
    })),
    unanimousBlind: group(
      trials.filter(({ blind }) => blind.unanimous),
      ({ blind }) => !blind.right,
    ),
    undecided: trials.filter(({ failed }) => !failed).length - decided.length,
    changes: {
      wrongToRight: trials.filter(({ blind, right }) => !blind.right && right).length,
      rightToWrong,
      rightToUndecided: lost.length - rightToWrong,
    },
  };
}

/** Every method is scored on the same questions. */
export function score(
  names: QuestionProtocol[],
  questions: ScoredQuestion[],
): Pick<Evaluation, "protocols" | "baselines"> {
  const trialsOf = (name: Baseline) => questions.map(({ baselines }) => baselines[name]);
  const baselines = BASELINES.map((name) => scoreMethod(name, trialsOf(name)));
  const best = baselines.reduce((leader, next) => (next.accuracy.count > leader.accuracy.count ? next : leader)).name;
  const theirs = trialsOf(best).map(({ right }) => right);
  const debatesOf = (name: QuestionProtocol) => questions.flatMap(({ protocols }) => protocols[name] ?? []);
  return { protocols: names.map((name) => scoreProtocol(name, debatesOf(name), best, theirs)), baselines };
}
