const COPULAS =
  "입니다 이에요 예요 이다 이야 이었다 였다 이었습니다 였습니다 합니다 하다 한다 해요 이요 임 함 다 요".split(" ");
const PARTICLES =
  "은 는 이 가 을 를 의 에 에서 에는 으로 로 인가요 인가 일까요 일까 인지 입니까 한가요 한가 하나요 하지".split(" ");

function without(word: string, endings: string[]): string[] {
  return endings.flatMap((ending) => {
    const stem = word.slice(0, -ending.length);
    // 바다 is not 바 with a copula.
    const tooShort = ending.length === 1 && /^[가-힣]$/.test(stem);
    return word.endsWith(ending) && stem && !tooShort ? [stem] : [];
  });
}

/** The word, and what it would be without a copula. Spelling alone cannot tell which reading is meant. */
export function withoutCopula(word: string): string[] {
  return [word, ...without(word, [...COPULAS, "을", "를", "은", "는"])];
}

export function withoutEnding(word: string): string[] {
  return [word, ...without(word, [...COPULAS, ...PARTICLES])];
}

/** An ending that stands alone, after a number or a Latin word. */
export function isEnding(word: string): boolean {
  return COPULAS.includes(word) || PARTICLES.includes(word);
}
