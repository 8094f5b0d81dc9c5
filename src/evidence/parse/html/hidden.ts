export type Attributes = Record<string, string>;

const HIDING_STYLE =
  /(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|color:transparent|opacity:0(?:\.0+)?[a-z%]*|(?:left|top|text-indent):-\d{4,}[a-z]*)(?:!important)?(?:;|$)/;
const HIDING_CLASS = /^(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)$/;
/** Utility classes that show an element again on a wide screen. */
const SHOWING_CLASS = /^(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)/;

const compact = (declarations: string) => declarations.toLowerCase().replace(/\s+/g, "");

function hides(declarations: string): boolean {
  return HIDING_STYLE.test(compact(declarations));
}

/** Undefined if they leave the size of text to the parent. */
function isSizeZero(declarations: string): boolean | undefined {
  const size = /(?:^|;)font(?:-size)?:([^;]*)/.exec(compact(declarations))?.[1];
  return size === undefined || /^[\d.]*[1-9][\d.]*(?:em|%)|^inherit/.test(size)
    ? undefined
    : /^0(?:\.0+)?(?![\d.])/.test(size);
}

export interface Rule {
  selectors: string[];
  declarations: string;
  /** The at-rules that it stands in, such as `@media print`. */
  conditions: string[];
}

export function rulesOf(css: string): Rule[] {
  const rules: Rule[] = [];
  const open: string[] = [];
  const parts = css.replace(/\/\*[\s\S]*?(?:\*\/|$)|<!--|-->/g, "").split(/([{}])/);
  for (let i = 1; i < parts.length; i += 2) {
    const before = parts[i - 1] ?? "";
    if (parts[i] === "{") open.push(before.slice(before.lastIndexOf(";") + 1));
    else {
      const selectors = (open.pop() ?? "").split(",").map((selector) => selector.trim());
      rules.push({ selectors, declarations: before, conditions: open.slice(0, 10) });
    }
  }
  return rules;
}

/** The lone `.class` and `#id` selectors that the page's own style sheets hide and never show again. */
export function hiddenSelectors(rules: Rule[]): Set<string> {
  const hidden = new Set<string>();
  const shown = new Set<string>();
  for (const { selectors, declarations, conditions } of rules) {
    if (!hides(declarations)) {
      if (!/display|visibility|opacity|animation/.test(declarations)) continue;
      for (const selector of selectors) for (const name of selector.match(/[.#][\w-]+/g) ?? []) shown.add(name);
    } else if (conditions.length === 0) {
      for (const selector of selectors) hidden.add(selector);
    }
  }
  return new Set([...hidden].filter((selector) => !shown.has(selector)));
}

export function isHidden(attributes: Attributes, selectors: Set<string>): boolean {
  const { hidden, style = "", id, class: names = "" } = attributes;
  if (hidden !== undefined && hidden !== "until-found") return true;
  if (attributes["aria-hidden"] === "true" || hides(style) || selectors.has(`#${id}`)) return true;
  const classes = names.split(/\s+/);
  return (
    classes.some((name) => HIDING_CLASS.test(name) || selectors.has(`.${name}`)) &&
    !classes.some((name) => SHOWING_CLASS.test(name))
  );
}

/**
 * Whether an element sets its text to no size, or undefined if it inherits. That hides less than the other ways:
 * layouts, above all those of e-mail, give a wrapper no size and what is in it a size again.
 */
export function zeroSizes(rules: Rule[]): (name: string, attributes: Attributes) => boolean | undefined {
  const bySubject = new Map<string, boolean>();
  for (const { selectors, declarations, conditions } of rules) {
    const isZero = isSizeZero(declarations);
    if (isZero === undefined || (isZero && conditions.length > 0)) continue;
    for (const selector of selectors) {
      const subject = isZero ? selector : (/[.#]?[\w-]+$/.exec(selector.slice(-100))?.[0] ?? "");
      bySubject.set(subject, isZero && (bySubject.get(subject) ?? true));
    }
  }
  return (name, { style = "", id, class: names = "" }) =>
    isSizeZero(style) ??
    [`#${id}`, ...names.split(/\s+/).map((each) => `.${each}`), name]
      .map((subject) => bySubject.get(subject))
      .find((isZero) => isZero !== undefined);
}
