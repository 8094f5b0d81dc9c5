const LONGEST = 1500;
/** Of other text, such as a site's name and the labels of a form. */
const MOST_LEFT = 250;

const DEMANDS: [what: string, wording: RegExp][] = [
  [
    "JavaScript",
    /\b(?:enable|turn on|activate|requires?|needs?|without|disabled?|not support)\b.{0,30}\b(?:javascript|js)\b|\bjavascript\b.{0,30}\b(?:required|disabled|enabled|not available|turned off)|(?:자바 ?스크립트|javascript).{0,30}(?:활성화|필요|허용|지원하지)/i,
  ],
  [
    "cookies",
    /\b(?:enable|accept|allow|requires?|uses?)\b.{0,20}\bcookies\b|\bcookies\b.{0,20}\b(?:required|disabled|enabled)|쿠키.{0,20}(?:허용|동의|활성화|사용)/i,
  ],
  [
    "a login",
    /\b(?:(?:log|sign)[ -]?in|subscribe|register)\b.{0,40}\bto (?:continue|read|view|see|access|your account)|\b(?:please|must|need to)\b.{0,12}\b(?:log|sign)(?:ged|ed)?[ -]?in\b|\b(?:login|sign-in|authentication) (?:is )?required|forgot (?:your )?password|^#* ?(?:log|sign) ?in$|로그인.{0,10}(?:필요|후|해 ?주|하세요|하셔야)|비밀번호 찾기/im,
  ],
  [
    "proof of a human visitor",
    /\b(?:verify|verifying|confirm|prove)\b.{0,20}\b(?:human|not a (?:ro)?bot)|checking your browser|are you a (?:ro)?bot|complete the (?:captcha|security check)|로봇이 아닙니다/i,
  ],
];

/** What the other sentences of such a page are about. */
const ABOUT_ACCESS =
  /javascript|cookie|browser|(?:log|sign)(?:ged|ed)?[ -]?(?:in|up)\b|account|password|subscri|captcha|robot|human|verif|security|privacy|consent|redirect|few seconds|ad ?blocker|try again|(?:this|our|the) (?:web ?)?(?:site|page|app)\b|스크립트|쿠키|브라우저|로그인|회원|비밀번호|개인정보/i;

/** What a page asks for, if that is all that it does. One sentence or table row about anything else makes it content. */
export function barrierIn(text: string, isFile: boolean): string | undefined {
  if (text.length > LONGEST) return undefined;
  const [what] = DEMANDS.find(([, wording]) => wording.test(text)) ?? [];
  // A user's file may be a rule about logins, which a figure gives away. On the web that is the price of subscribing.
  const isAboutAccess = (sentence: string) => ABOUT_ACCESS.test(sentence) && !(isFile && /\d/.test(sentence));
  const rest = text.split(/(?<=[.!?])\s+|\n+/).filter((sentence) => !isAboutAccess(sentence));
  const saysSomething = (sentence: string) =>
    !/©|rights reserved|ray id/i.test(sentence) &&
    /(?:\S+ ){2}.*[^.]\.$|다\.$|\d.* \| |^[^#]*\p{L}.*\d/u.test(sentence);
  return rest.join("").length <= MOST_LEFT && !rest.some(saysSomething) ? what : undefined;
}
