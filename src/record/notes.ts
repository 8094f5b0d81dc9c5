import { checkWording } from "./check-notes.ts";
import { intakeWording } from "./intake-notes.ts";

// Events hold a code and its values, never the sentence, so that wording can change under stored runs.
type Wording = Record<string, [english: string, korean: string]>;

const warnings = {
  "seat-lost": ["{0} was lost and counts as abstaining: {1}", "{0} 모델이 응답하지 못해 기권으로 셉니다: {1}"],
  "job-failed": ["{1} failed as {0} and was passed over: {2}", "{1} 모델이 {0} 역할에 실패해 제외했습니다: {2}"],
  "model-silent": [
    "{0} had not answered for {1} s when the time ran out. Check that it is running.",
    "{0} 모델이 {1}초 동안 응답하지 않은 채 시간이 끝났습니다. 모델이 작동하는지 확인하세요.",
  ],
  "clerk-failed": [
    "{0} failed the clerk's test ({1} of {2} known answers wrong), so its marks were discarded.",
    "{0} 모델이 서기 시험에 떨어져({2}문항 중 {1}문항 오답) 그 판정을 버렸습니다.",
  ],
  "no-clerk": [
    "No model could serve as clerk, so only word-for-word quotations count as checked. Name a stronger model as clerk or debater; `colosseum doctor` shows how to get one.",
    "서기를 맡을 모델이 없어 원문 그대로의 인용만 검증된 것으로 봅니다. 서기나 토론자로 더 강한 모델을 지정하세요. 방법은 `colosseum doctor`가 알려 줍니다.",
  ],
  "no-judge": [
    "No judge could be heard, so the referee put the answer together from the record.",
    "주심의 판정을 듣지 못해 기록에 남은 주장으로 답변을 구성했습니다.",
  ],
  "no-advocate": ["The devil's advocate could not be heard.", "악마의 변호인의 반론을 듣지 못했습니다."],
  "words-only": [
    "The model that searches by meaning could not be had, so the search went by words alone.",
    "의미 검색 모델을 가져올 수 없어 낱말로만 검색했습니다.",
  ],
  "search-failed": ["A search failed: {0}", "검색에 실패했습니다: {0}"],
  "no-search": [
    "Nothing was searched, so the answer is unverified. Add sources or a search service.",
    "검색을 하지 않아 답변이 검증되지 않았습니다. 참고 문서나 검색 서비스를 추가하세요.",
  ],
  "nothing-found": [
    "The searches found nothing, so the answer is unverified.",
    "검색 결과가 없어 답변이 검증되지 않았습니다.",
  ],
  "wikipedia-only": [
    "Only Wikipedia was searched. For the whole web, set TAVILY_API_KEY, BRAVE_API_KEY or EXA_API_KEY.",
    "위키백과만 검색했습니다. 웹 전체를 검색하려면 TAVILY_API_KEY, BRAVE_API_KEY 또는 EXA_API_KEY를 설정하세요.",
  ],
  "material-cut": [
    "Only {0} of the {1} passages under review fit the smallest model's context and the cost limit. Review less at a time, or allow larger models or a higher cost.",
    "검토 자료 {1}개 구절 중 {0}개만 모델의 컨텍스트와 비용 한도에 들어갔습니다. 자료를 나누거나 더 큰 모델 또는 더 높은 비용 한도를 쓰세요.",
  ],
  "claims-cut": [
    "A seat made {0} claims in one turn, and only the first {1} were kept. Ask a narrower question for the rest.",
    "한 토론자가 한 번에 주장 {0}개를 내놓아 앞의 {1}개만 남겼습니다. 나머지는 질문을 좁혀 물어보세요.",
  ],
  "prompt-trimmed": [
    "Some passages were left out of prompts to fit the context of {0}.",
    "{0} 모델의 컨텍스트에 맞추려고 일부 구절을 프롬프트에서 뺐습니다.",
  ],
  "cost-spent": [
    "The cost limit cut this run short. Allow a higher cost.",
    "비용 한도에 닿아 토론을 줄였습니다. 비용 한도를 올려 보세요.",
  ],
  "time-spent": [
    "The time limit cut this run short. Allow more time.",
    "시간 한도에 닿아 토론을 줄였습니다. 시간 한도를 늘려 보세요.",
  ],
  "no-code-run": ["The code was read, not run.", "코드는 읽기만 했고 실행하지 않았습니다."],
} satisfies Wording;

const reasons = {
  unverified: ["No source was found that settles the question.", "결론을 내릴 만한 출처를 찾지 못했습니다."],
  rivals: ["More than one answer has evidence behind it: {0}.", "판정 뒤에도 대립하는 입장이 남았습니다: {0}."],
  "lead-unverified": ["No source backs the opening of the answer.", "답변의 첫머리를 뒷받침하는 출처가 없습니다."],
  "lead-disputed": [
    "The answer rests on findings that are still disputed.",
    "답변이 아직 다툼이 있는 내용에 근거합니다.",
  ],
  "lead-in-part": [
    "Part of the answer's opening failed its check.",
    "답변 첫머리의 일부가 검증을 통과하지 못했습니다.",
  ],
  "not-compared": [
    "The findings could not be compared with one another, so some may conflict.",
    "서기가 각 내용을 서로 비교하지 못해, 서로 어긋나는 내용이 드러나지 않았을 수 있습니다.",
  ],
  "seats-lost": ["Only {0} of the {1} debaters took part to the end.", "토론자 {1}명 중 {0}명만 끝까지 참여했습니다."],
  "left-unread": [
    "The question asks for everything, and {0} of the {1} sections that match it were not read whole.",
    "빠짐없는 답을 묻는 질문인데, 관련된 절 {1}개 중 {0}개는 끝까지 읽지 못했습니다.",
  ],
  "old-sources": [
    "The question is about the present, and every source that backs the answer is years old.",
    "현재에 관한 질문인데, 답을 뒷받침하는 출처가 모두 여러 해 전의 것입니다.",
  ],
  "no-stance": ["None of the debaters' answers held up.", "살아남은 입장이 없습니다."],
  overturned: [
    "A last objection, backed by a source, overturned the draft answer.",
    "받아들여진 반론이 답변 초안을 뒤집었습니다.",
  ],
  "clerk-unproven": ["No model proved able to check citations.", "인용을 검증할 수 있는 모델이 없었습니다."],
  "lone-seat": ["Fewer than two debaters were left.", "남은 토론자가 둘 미만입니다."],
  "partly-read": ["Part of the material was not read.", "검토 자료의 일부를 읽지 못했습니다."],
  "jury-absent": ["Part of the final review did not take place.", "배심원단의 의견을 모두 듣지는 못했습니다."],
  "cut-short": ["A limit cut the run short.", "한도에 닿아 토론을 끝까지 하지 못했습니다."],
  "all-seats": ["All {0} debaters ended on this answer.", "토론자 {0}명 모두 이 답으로 끝났습니다."],
  "some-seats": ["Only {0} of {1} debaters ended on this answer.", "토론자 {1}명 중 {0}명만 이 답으로 끝났습니다."],
  "split-blind": ["The debaters did not all agree at first.", "블라인드 투표가 만장일치가 아니었습니다."],
  unopposed: ["No checked evidence refutes it.", "이에 반하는 검증된 주장이 없습니다."],
  "opposed-answered": [
    "Some evidence points the other way, though it was answered or outweighed.",
    "검증된 반대 주장이 있었으나 반박되었거나 판정에서 졌습니다.",
  ],
  caveat: ["The answer itself cites evidence on the other side.", "답변 자체가 반대쪽 근거도 인용합니다."],
  "opposed-open": [
    "Some evidence points the other way, and nobody answered it.",
    "검증된 반대 주장이 그대로 남아 있습니다.",
  ],
  // Only in stored runs.
  "answer-unchecked": [
    "The clerk could not confirm the judge's sentence from the passages quoted.",
    "서기가 인용된 구절에서 주심의 문장을 확인하지 못했습니다.",
  ],
  "reading-unsure": [
    "The check of the sources was not conclusive.",
    "구절만으로 결론이 나는지 서기가 확신하지 못합니다.",
  ],
  "reading-faint": ["The passages only hint at it.", "구절에는 암시만 있습니다."],
  "beyond-encoder": [
    "It rests on code or arithmetic, which the checking model cannot follow.",
    "이 서기가 검증할 수 없는 코드나 계산에 근거합니다.",
  ],
  "sources-disagree": ["Some passages seem to say otherwise.", "서기가 일부 구절을 반대로 읽었습니다."],
  "source-replaced": [
    "An older document says otherwise, and a newer one is taken to replace it.",
    "예전 문서는 다르게 말하지만, 새 문서가 이를 대체한 것으로 보았습니다.",
  ],
  "later-change": [
    "A later document announces a change, which may bear on it.",
    "더 나중의 문서가 변경을 알리고 있어 답에 영향을 줄 수 있습니다.",
  ],
  "left-drawn": ["A dispute that bears on it was left undecided.", "배심원단이 가리지 못한 충돌이 남았습니다."],
  "judge-only": [
    "Its evidence came only with the final answer, so nobody could challenge it.",
    "토론자의 주장 중에는 뒷받침하는 것이 없고, 주심이 쓴 문장만 근거입니다.",
  ],
  "objection-sustained": ["A last objection to the answer held up.", "마지막 반론이 받아들여졌습니다."],
  "weak-evidence": [
    "The evidence in the debate was thin: it scores {0} of 100.",
    "토론에 나온 근거가 빈약합니다(100점 만점에 {0}점).",
  ],
  "your-documents": ["Your documents back it.", "제공하신 문서가 이 답을 뒷받침합니다."],
  "many-sources": ["{0} separate sources back it.", "서로 다른 출처 {0}곳이 뒷받침합니다."],
  "few-sources": ["Fewer than two reliable sources back it.", "믿을 만한 출처가 두 곳에 못 미칩니다."],
  "material-only": ["It rests only on reading what was submitted for review.", "검토 자료에만 근거합니다."],
  "snippets-only": ["Only search snippets back it; no page was read.", "검색 요약만 있고 읽은 페이지가 없습니다."],
  stale: [
    "The answer changes with time, and no backing source is dated within a year of the time asked about.",
    "시간에 따라 달라지는 답인데, 묻는 시점에서 1년 이내의 출처가 없습니다.",
  ],
  "self-contained": [
    "No source can bear on this question, so confidence rests on agreement.",
    "출처로 확인할 수 없는 질문이라 신뢰도는 합의에 근거합니다.",
  ],
  "matter-of-taste": ["It is a matter of opinion or invention.", "의견이나 창작의 문제입니다."],
  "one-model": [
    "One model played every debater, so they may share its mistakes.",
    "모델 하나가 모든 토론자를 맡아 같은 실수를 할 수 있습니다.",
  ],
  "agreement-only": [
    "Models can agree and still be wrong. Different models on this panel: {0}.",
    "모델들이 같은 답을 해도 틀릴 수 있습니다. 패널에 참여한 서로 다른 모델 수: {0}.",
  ],
  tie: ["The vote is tied, so there is no winner.", "동률이라 승자가 없습니다."],
} satisfies Wording;

const decisions = {
  "switch-overlap": ["the debaters lean on the same sources", "토론자들의 출처가 겹침"],
  "switch-stalled": ["convergence did not move", "합의율에 변화가 없음"],
  "switch-no-hit": ["no attack was supported", "뒷받침된 공격이 없음"],
  "switch-retrial": ["independence retrial", "독립성 재심"],
  "seat-vacant": ["a seat was lost", "토론자 이탈"],
  "retrial-nothing-to-search": ["there is nothing to search", "검색할 대상이 없음"],
  "retrial-self-contained": ["the question is self-contained", "출처가 필요 없는 질문임"],
  "retrial-unanimous": ["the blind vote was unanimous and unopposed", "블라인드 투표가 만장일치이고 반대 주장이 없음"],
  "retrial-no-round": ["no round is left", "남은 라운드가 없음"],
  "retrial-no-seats": ["too few seats are left", "남은 토론자가 부족함"],
  "retrial-no-budget": ["the budget is spent", "예산을 모두 씀"],
  "retrial-no-clerk": ["no clerk could check what it found", "결과를 검증할 서기가 없음"],
  "objection-opposes": ["its claim is supported and opposes the draft", "주장이 뒷받침되고 초안에 반함"],
  "objection-unsupported": ["no passage supports its claim", "주장을 뒷받침하는 구절이 없음"],
  "objection-beside": ["its claim does not tell against the draft", "주장이 초안에 반하지 않음"],
  "objection-settled": ["its evidence already lost a ruling", "그 근거는 이미 판정에서 졌음"],
  "objection-judged": ["{0}", "{0}"],
  "objection-unheard": ["no judge was left to accept it", "이를 받아들일 주심이 없음"],
} satisfies Wording;

const wording = { ...warnings, ...reasons, ...decisions, ...checkWording, ...intakeWording };
export type NoteCode = keyof typeof wording;

/** Something that the engine has to say: a warning, or the reason for a decision. */
export interface Note {
  code: NoteCode;
  values: string[];
}

export const NOTE_CODES = Object.keys(wording) as NoteCode[];

export function note(code: NoteCode, ...values: (string | number)[]): Note {
  return { code, values: values.map(String) };
}

const REASSURING: NoteCode[] = ["all-seats", "unopposed", "your-documents", "many-sources"];

/** Which way a reason for a level counts. */
export function leanOf({ code }: Note): "for" | "against" {
  return REASSURING.includes(code) ? "for" : "against";
}

export function isKorean(lang: string): boolean {
  return /^ko\b/i.test(lang);
}

export function wordNote({ code, values }: Note, lang: string): string {
  return wording[code][isKorean(lang) ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => values[Number(index)] ?? "");
}
