/** Parts of warnings that were reworded with no change of the rules: as they were, and as they are. */
const REWORDED: [string, string][] = [
  ["Name a stronger model with --clerk or --model;", "Name a stronger model as clerk or debater;"],
  ["--clerk 또는 --model로 더 강한", "서기나 토론자로 더 강한"],
  ["Add --sources or --search.", "Add sources or a search service."],
  ["--sources 또는 --search를 추가하세요.", "참고 문서나 검색 서비스를 추가하세요."],
  ["Raise it with --max-cost.", "Allow a higher cost."],
  ["--max-cost로 한도를 올릴 수 있습니다.", "비용 한도를 올려 보세요."],
  ["Raise it with --max-time.", "Allow more time."],
  ["--max-time으로 한도를 올릴 수 있습니다.", "시간 한도를 늘려 보세요."],
  ["Give its date with --date.", "Give the date on which it was written."],
  ["--date로 문서의 날짜를 지정하세요.", "문서의 작성일을 지정하세요."],
];

/** An export with its warnings in today's words, so that an older one does not look edited. */
export function inTodaysWords(stated: unknown): unknown {
  const { warnings } = stated as { warnings?: unknown };
  if (!Array.isArray(warnings)) return stated;
  const reword = (warning: unknown) =>
    typeof warning === "string" ? REWORDED.reduce((text, [was, is]) => text.replace(was, is), warning) : warning;
  return { ...(stated as object), warnings: warnings.map(reword) };
}
