/** What a run has to say of its documents, and of what it took over from an earlier one. English, then Korean. */
export const intakeWording = {
  masked: ["Secrets were masked, so no model saw them: {0}.", "비밀 값을 가려 모델에 보내지 않았습니다: {0}."],
  "secret-added": [
    "The change adds a secret ({0}) in plain text at {1}.",
    "이 변경은 {1}에 비밀 값({0})을 평문으로 추가합니다.",
  ],
  "secret-unweighed": [
    "The change adds a secret, and no debater reported it as a fault.",
    "이 변경은 비밀 값을 추가하지만 어느 토론자도 이를 결함으로 지적하지 않았습니다.",
  ],
  "secret-fix": [
    "Read it from the environment or a secret store, and revoke it if it is real.",
    "환경 변수나 비밀 저장소에서 읽도록 바꾸고, 실제 값이면 폐기하세요.",
  ],
  "skipped-unreadable": ["Not read: {0}", "읽지 못했습니다: {0}"],
  "skipped-unknown": [
    "Not read, as the name does not tell the format: {0}. If one is text, name the file itself.",
    "이름으로 형식을 알 수 없어 읽지 않았습니다: {0}. 텍스트 파일이면 직접 지정하세요.",
  ],
  "skipped-binary": [
    "Not read, being pictures, archives or generated files: {0}.",
    "그림, 압축 파일, 생성된 파일은 읽지 않았습니다: {0}.",
  ],
  "skipped-link": [
    "Links were not followed: {0}. To have one read, name it.",
    "링크는 따라가지 않았습니다: {0}. 읽으려면 직접 지정하세요.",
  ],
  "skipped-ignored": [
    "Left out, being hidden, packages or ignored by Git: {0}.",
    "숨김 파일, 패키지, Git이 무시하는 파일은 제외했습니다: {0}.",
  ],
  "skipped-page": [
    "Pages that are only pictures were not read: {0}. They need OCR first.",
    "그림으로만 된 쪽은 읽지 못했습니다: {0}. 먼저 OCR을 거쳐야 합니다.",
  ],
  "skipped-slide": [
    "Slides that are only pictures were not read: {0}.",
    "그림으로만 된 슬라이드는 읽지 못했습니다: {0}.",
  ],
  "skipped-attachment": ["Attachments were not read: {0}.", "첨부 파일은 읽지 못했습니다: {0}."],
  "skipped-object": ["Embedded objects were not read: {0}.", "삽입된 개체는 읽지 못했습니다: {0}."],
  "source-changed": [
    "Changed since this run began: {0}. What it had already read is used as it was; ask again to read afresh.",
    "실행을 시작한 뒤에 바뀌었습니다: {0}. 이미 읽은 내용은 그대로 씁니다. 새로 읽으려면 다시 질문하세요.",
  ],
  "searches-old": [
    "This run began on {0}, and what it found on the web then is used as it was. Ask again to search afresh.",
    "{0}에 시작한 실행이라 그때의 웹 검색 결과를 그대로 씁니다. 새로 검색하려면 다시 질문하세요.",
  ],
  "row-reused": ["This answer is from {0}, and was not debated again.", "{0}에 낸 답변이며 다시 토론하지 않았습니다."],
  "check-reused": [
    "Marks taken from an earlier check, and not checked again: {0}, the oldest from {1}. Ask for a fresh check to renew them.",
    "판정 {0}건은 이전 검사(가장 오래된 것은 {1})에서 가져왔으며 다시 확인하지 않았습니다. 갱신하려면 새로 검사하세요.",
  ],
  "check-itself": [
    "Left out of the sources, being the document itself: {0}.",
    "검사 대상 문서와 같아 참고 문서에서 제외했습니다: {0}.",
  ],
  "check-twin": [
    "A source has exactly the document's text, so it bears out every claim: {0}.",
    "검사 대상과 내용이 똑같은 참고 문서가 있어 모든 주장을 뒷받침합니다: {0}.",
  ],
} satisfies Record<string, [english: string, korean: string]>;
