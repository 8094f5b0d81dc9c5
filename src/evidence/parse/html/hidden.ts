export type Attributes = Record<string, string>;

const HIDING_STYLE =
  /(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|color:transparent|(?:font-size|opacity):0(?:\.0+)?[a-z%]*|(?:left|top|text-indent):-\d{4,}[a-z]*)(?:!important)?(?:;|$)/;
const HIDING_CLASS = /^(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)$/;
/** Utility classes that show an element again on a wide screen. */
const SHOWING_CLASS = /^(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)/;

function hides(declarations: string): boolean {
  return HIDING_STYLE.test(declarations.toLowerCase().replace(/\s+/g, ""));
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
