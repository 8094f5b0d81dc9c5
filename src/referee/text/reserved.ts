import { plainText } from "./normal.ts";

export const CANNOT_TELL = "cannot tell";
export const FALSE_PREMISE = "the premise is false";

const UNABLE =
  "(?:cannot|can ?not|can't|could not|couldn't|unable to|not able to|impossible to|not possible to|hard to)";
const SPEAKER = "(?:(?:i|we|it|one)(?: am|'m| are|'re| is|'s)? )?";
// What may follow without making it an answer: a reason, but no "but".
const REASON = String.raw`(?:$|(?:[.,;:] | \(| - | (?:from|with|without|based|given|because|due|for|yet|at|which|whether|if|the answer|this|that|to)\b)(?!.*\b(?:but|probably|likely)\b))`;

const ABSTENTIONS = [
  `^${SPEAKER}${UNABLE} (?:tell|say|know|determine|answer|decide|verify|be (?:sure|determined|known|answered|verified))${REASON}`,
  `^${SPEAKER}(?:do not|don't|dont) (?:know|have (?:enough|sufficient) (?:information|evidence|data))${REASON}`,
  `^${SPEAKER}(?:unknown|unclear|uncertain|unsure|not sure|not known|undetermined|indeterminate|inconclusive|undecided|no idea)(?:$|[.,;:] (?!.*\\b(?:but|probably|likely)\\b))`,
  `^(?:there is )?(?:insufficient|not enough) (?:information|evidence|data)${REASON}`,
  String.raw`^(?:n/a|n\.a|not applicable|no answer|no comment|no opinion|idk|(?:i )?abstain|abstention)$`,
  String.raw`^(?:(?:i'm|i am) (?:sorry|afraid)|sorry|i apologi[sz]e|(?:my )?apologies|unfortunately|as an ai\b[^,]*)(?:$|\W+(?:but )?(?:i|as an ai)(?: cannot| can't| can not| do not| don't| won't|(?: am|'m) (?:unable|not)))`,
  String.raw`^i(?: am|'m)? (?:${UNABLE}|won't|will not|must decline to|decline to|refuse to) (?:help|assist|provide|comply|answer|respond)\b`,
  "(?:^|[은는만로히해] )(?:알|판단할|판단 할|답할|답변할|대답할|말할|확인할|단정할|답변드릴|도와드릴) ?수가? ?없(?:음|다|습니다|어요|어)$",
  "^(?:잘 |저는 |저도 )?(?:모르겠(?:다|음|습니다|어요?|네요)|모름|모른다|모릅니다|몰라요?)$",
  "^(?:(?:판단|확인|답변) ?불가능?|불명|불명확|불확실|미상|기권|해당 ?없음|(?:정보|근거) ?부족)(?:함|하다|합니다|입니다)?$",
  "^(?:죄송|미안)(?:합니다|해요|하지만)(?:$|.*(?:없|어렵|못))",
].map((pattern) => new RegExp(pattern));

const WRONG = "(?:false|wrong|incorrect|flawed|mistaken|invalid|faulty|untrue)";
const FALSE_PREMISES = [
  `^(?:the |this |your |its )?(?:question's )?(?:premise|assumption)(?: of (?:the|this) question)? (?:is )?(?:${WRONG}|not true)$`,
  `^(?:(?:the|this) question (?:has|contains|rests on|is based on) )?(?:an? )?${WRONG} (?:premise|assumption)$`,
  "^(?:질문의 )?전제[가는]? ?(?:거짓|오류|틀[림렸린립]|잘못)(?:이다|입니다|임|다|습니다|니다|음|됨|되었다|됐다|되었습니다|됐습니다|되었음)?$",
  "^(?:거짓|잘못된|틀린) ?전제(?:이다|입니다|임)?$",
].map((pattern) => new RegExp(pattern));

/** The opening of a label, without the quotation marks, emphasis or lead-in around it. */
function opening(label: string): string {
  return plainText(label)
    .slice(0, 300)
    .replace(/(?<=[a-z])[_-](?=[a-z])/g, " ")
    .replace(/^["'`*([ ]+|["'`*)\].! ]+$/g, "")
    .replace(/^(?:the answer is|answer:) /, "");
}

/** Whether a label declines to answer. "None", "no" and "undefined" are answers. */
export function isAbstention(label: string): boolean {
  const text = opening(label);
  return /^[\s?.…—_-]*$/.test(text) ? !/^[*`]$/.test(label) : ABSTENTIONS.some((pattern) => pattern.test(text));
}

export function isFalsePremise(label: string): boolean {
  const text = opening(label);
  return FALSE_PREMISES.some((pattern) => pattern.test(text));
}
