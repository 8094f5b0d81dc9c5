import type { Attributes, Rule } from "./hidden.ts";

const STRIKING_STYLE = /text-decoration(?:-line)?\s*:[^;]*line-through/i;
/** The names that linked style sheets, which are not fetched, commonly strike out. */
const STRIKING_CLASS =
  /(?:^|\s)(?:[\w-]*(?:line-?through|strike-?(?:through|thru|out))|(?:text-|is-)?(?:strike|struck|stricken)|crossed-out)(?:\s|$)/i;
const STRUCK_LETTERS = /.(?:\u0335|\u0336)/gsu;

export function isStruck(name: string, { style = "", class: names = "", role }: Attributes): boolean {
  return (
    /^(?:del|s|strike)$/.test(name) || role === "deletion" || STRIKING_STYLE.test(style) || STRIKING_CLASS.test(names)
  );
}

/** Less the letters that a combining stroke is drawn through. */
export function withoutStruckLetters(text: string): string {
  return /\u0335|\u0336/.test(text) ? text.replace(STRUCK_LETTERS, "") : text;
}

export function strikingRules(rules: Rule[]): Rule[] {
  const decorating = rules.filter(
    ({ declarations, conditions }) =>
      /text-decoration(?:-line)?\s*:/i.test(declarations) && !/print/.test(conditions.join()),
  );
  return decorating.some(({ declarations }) => STRIKING_STYLE.test(declarations)) ? decorating : [];
}

function specificity(selector: string): number {
  const count = (pattern: RegExp) => selector.match(pattern)?.length ?? 0;
  return count(/#/g) * 10_000 + count(/[.[:]/g) * 100 + count(/(?:^|[\s>+~])[a-z]/gi);
}

/** Empties what the page's own rules strike out. The element stays, as it may be a table's cell. */
export function removeStruck(document: Document, rules: Rule[]): void {
  const cascade = rules
    .flatMap(({ selectors, declarations }) =>
      selectors.map((selector) => ({ selector, strikes: STRIKING_STYLE.test(declarations) })),
    )
    .sort((a, b) => specificity(a.selector) - specificity(b.selector));
  const struck = new Set<Element>();
  for (const { selector, strikes } of cascade) {
    try {
      if (strikes) for (const element of document.querySelectorAll(selector)) struck.add(element);
      else for (const element of struck) if (element.matches(selector)) struck.delete(element);
    } catch {
      // Such as `::before`, which selects no text of the page.
    }
  }
  for (const element of struck) element.textContent = "";
}
