import { isKorean } from "../../record/notes.ts";

const english = {
  contents: "In this record",
  followsUp: "Follows up",
  documents: "Documents",
  open: {
    conditional: { title: "It depends", note: "No single stance prevailed." },
    unverified: { title: "Unverified", note: "No checked evidence backs this answer." },
    tied: { title: "No winner", note: "The vote did not settle on one stance." },
  },
  level: { HIGH: "High", MEDIUM: "Medium", LOW: "Low" },
  failed: "This run failed",
  interrupted: "This run was stopped",
  noVerdict: "It has no verdict. What was said so far is below, and resuming goes on from there.",
  chart: {
    title: "Stances",
    note: "Where each debater stood, and what moved them.",
    blind: "Blind",
    revised: "Revised",
    summary: (first: string, last: string) => `Chart of stances. At first: ${first}. Latest: ${last}.`,
    table: "As a table",
    because: "Moved by",
  },
  factsNote: "What every debater was given.",
  noFacts: "The searches found nothing to start from.",
  draftsNote: "Written alone, revealed together.",
  sealed: "Sealed until all are in",
  round: (n: number) => `Round ${n}`,
  objectionNote: "Must object to the draft answer.",
  sourcesNote: "Word for word, as they were read.",
  citation: (n: number, title: string) => `Citation ${n}: ${title}`,
  citedFor: "Cited for",
  markedBy: { clerk: "The clerk's mark", code: "The clerk's mark, set by code", nobody: "The clerk's mark" },
  checking: "being checked",
  awaitingReply: "Waiting for the reply…",
  close: "Close",
  textWentTo: "Text sent to",
  queriesWentTo: "Queries sent to",
  nobody: "nobody",
  colophon: "Recorded by Colosseum. Models argued; code counted the votes and set the confidence.",
};

export type Words = typeof english;

const korean: Words = {
  contents: "이 기록의 차례",
  followsUp: "이전 질문",
  documents: "문서",
  open: {
    conditional: { title: "조건에 따라 다름", note: "어느 한 입장으로 결론 나지 않았습니다." },
    unverified: { title: "미검증", note: "이 답변을 뒷받침하는 검증된 근거가 없습니다." },
    tied: { title: "승자 없음", note: "의견이 하나로 모이지 않았습니다." },
  },
  level: { HIGH: "높음", MEDIUM: "보통", LOW: "낮음" },
  failed: "실행에 실패했습니다",
  interrupted: "실행이 중단되었습니다",
  noVerdict: "판결이 없습니다. 지금까지의 내용은 아래에 있으며, 재개하면 그 지점부터 이어집니다.",
  chart: {
    title: "입장의 흐름",
    note: "토론자별 입장과 그것을 바꾼 근거입니다.",
    blind: "블라인드",
    revised: "수정 후",
    summary: (first, last) => `입장 도표. 처음: ${first}. 최근: ${last}.`,
    table: "표로 보기",
    because: "바꾼 근거",
  },
  factsNote: "모든 토론자가 함께 받은 자료입니다.",
  noFacts: "검색에서 출발점이 될 자료를 찾지 못했습니다.",
  draftsNote: "따로 쓰고 한꺼번에 공개합니다.",
  sealed: "모두 제출할 때까지 비공개",
  round: (n) => `라운드 ${n}`,
  objectionNote: "답변 초안에 반드시 반론을 냅니다.",
  sourcesNote: "열람한 원문 그대로입니다.",
  citation: (n, title) => `인용 ${n}: ${title}`,
  citedFor: "인용한 주장",
  markedBy: { clerk: "서기의 판정", code: "서기의 판정(코드가 확인)", nobody: "서기의 판정" },
  checking: "검증 중",
  awaitingReply: "답변을 기다리는 중…",
  close: "닫기",
  textWentTo: "본문을 받은 곳",
  queriesWentTo: "검색어를 받은 곳",
  nobody: "없음",
  colophon: "Colosseum의 기록입니다. 토론은 모델이, 집계와 신뢰도 판정은 코드가 했습니다.",
};

export function wordsFor(lang: string): Words {
  return isKorean(lang) ? korean : english;
}
