/** What a check has to say: why a claim got its mark, and its warnings. English, then Korean. */
export const checkWording = {
  "claim-stated": ["The clerk found it in a source.", "서기가 출처에서 확인했습니다."],
  "claim-contradicted": ["A source says otherwise.", "출처의 내용과 다릅니다."],
  "claim-quoted": [
    "A source has it word for word. No clerk read the other passages.",
    "출처에 같은 문장이 있습니다. 다른 구절은 서기가 읽지 못했습니다.",
  ],
  "claim-debated": [
    "Sources disagreed, and a debate decided it with {0} confidence.",
    "출처가 엇갈려 토론으로 판정했습니다(신뢰도 {0}).",
  ],
  "claim-undecided": [
    "Sources disagree, and a debate did not settle it.",
    "출처가 엇갈리며 토론으로도 가리지 못했습니다.",
  ],
  "claim-undebated": ["Sources disagree, and no debate could be held.", "출처가 엇갈리지만 토론을 열지 못했습니다."],
  "claim-partial": ["The sources bear out only part of it.", "출처가 일부만 뒷받침합니다."],
  "claim-beyond": [
    "The sources bear out only part of it. Not borne out: {0}",
    "출처가 일부만 뒷받침합니다. 확인되지 않은 부분: {0}",
  ],
  "claim-weak": [
    "Only a search snippet or a source of low reliability speaks of it.",
    "검색 요약이나 신뢰도가 낮은 출처에만 나옵니다.",
  ],
  "claim-unstated": ["The passages that were found do not say.", "찾은 구절에는 이 내용이 없습니다."],
  "claim-unfound": ["The search found nothing.", "검색 결과가 없습니다."],
  "claim-unfound-since": [
    "The search found nothing dated {0} or later, and an older source cannot know.",
    "{0} 이후의 출처를 찾지 못했습니다. 그보다 오래된 출처로는 확인할 수 없습니다.",
  ],
  "claim-no-clerk": [
    "No clerk passed its test, so the passages were not read.",
    "시험을 통과한 서기가 없어 구절을 검증하지 못했습니다.",
  ],
  "claim-clerk-away": ["The clerk could not be reached.", "서기가 응답하지 않았습니다."],
  "claim-search-failed": ["The search failed.", "검색에 실패했습니다."],
  "claim-no-budget": ["The budget did not reach it.", "예산이 부족해 확인하지 못했습니다."],
  "check-undated": [
    'The document has no date, so "{0}" was read against today. Give the date on which it was written.',
    '문서에 날짜가 없어 "{0}" 표현을 오늘 기준으로 읽었습니다. 문서의 작성일을 지정하세요.',
  ],
  "check-left": [
    "Part of the document was not checked. Run the same check again to do what is left.",
    "문서의 일부를 확인하지 못했습니다. 같은 검사를 다시 실행하면 남은 부분만 확인합니다.",
  ],
} satisfies Record<string, [english: string, korean: string]>;
