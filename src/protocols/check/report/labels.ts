import type { ClaimStatus } from "../../../record/check-setup.ts";
import { isKorean } from "../../../record/notes.ts";

const english = {
  title: "=== COLOSSEUM CHECK ===",
  status: {
    refuted: "refuted",
    disputed: "disputed",
    unverified: "unverified",
    "not checked": "not checked",
    supported: "supported",
  } satisfies Record<ClaimStatus, string>,
  says: { contradicts: "Against", supports: "For", partly: "In part" },
  section: {
    problems: "Problems",
    unverified: "Unverified",
    unchecked: "Not checked",
    document: "The document",
    supported: "Supported",
  },
  document: "Document",
  file: "From",
  date: "Date",
  claims: "Claims",
  checkedAs: "Checked as",
  correction: "Correction",
  why: "Why",
  debate: "Debate",
  searched: "Searched",
  reused: "Reused",
  unread: "Not read",
  colophon: "Every quotation is printed from the run's record. A mark says what the sources say, not what is true.",
  noClaims: "No checkable claim was found.",
  noneReached: "No claim was checked, and not all of the document was read.",
  count: (n: number, status: string) => `${n} ${status}`,
  lines: (first: number, last: number) => (first === last ? `line ${first}` : `lines ${first}–${last}`),
  reusedFrom: (n: number, runs: string) => `${n} from ${runs}; a fresh check does them again`,
  opening: (services: string) => `This check searches for the document's claims, so they go to: ${services}.`,
  openingAtHome: "This check searches for the document's claims in your sources alone.",
  read: (pieces: number, of: number) => `Read ${pieces} of ${of} pieces.`,
  found: (n: number) => `Claims found: ${n}`,
};

export type CheckLabels = typeof english;

const korean: CheckLabels = {
  title: english.title,
  status: {
    refuted: "반박됨",
    disputed: "엇갈림",
    unverified: "미검증",
    "not checked": "확인 안 함",
    supported: "뒷받침됨",
  },
  says: { contradicts: "반대 근거", supports: "찬성 근거", partly: "일부 근거" },
  section: {
    problems: "문제가 있는 주장",
    unverified: "검증되지 않은 주장",
    unchecked: "확인하지 못한 주장",
    document: "문서",
    supported: "뒷받침된 주장",
  },
  document: "문서",
  file: "위치",
  date: "날짜",
  claims: "주장",
  checkedAs: "검증한 문장",
  correction: "정정",
  why: "이유",
  debate: "토론",
  searched: "검색 대상",
  reused: "재사용",
  unread: "읽지 못한 부분",
  colophon: "모든 인용문은 실행 기록에서 그대로 가져왔습니다. 판정은 출처에 근거할 뿐 진위를 보장하지 않습니다.",
  noClaims: "검증할 수 있는 주장을 찾지 못했습니다.",
  noneReached: "문서를 다 읽지 못했고, 검증한 주장이 없습니다.",
  count: (n, status) => `${status} ${n}건`,
  lines: (first, last) => (first === last ? `${first}행` : `${first}–${last}행`),
  reusedFrom: (n, runs) => `${runs}의 결과 ${n}건. 다시 확인하려면 새로 검사(fresh)하세요`,
  opening: (services) => `문서의 주장을 검색하므로 주장이 다음 서비스로 전송됩니다: ${services}.`,
  openingAtHome: "문서의 주장을 사용자의 자료에서만 검색합니다.",
  read: (pieces, of) => `${of}개 조각 중 ${pieces}개를 읽었습니다.`,
  found: (n) => `찾은 주장: ${n}건`,
};

export function checkLabelsFor(lang: string): CheckLabels {
  return isKorean(lang) ? korean : english;
}
