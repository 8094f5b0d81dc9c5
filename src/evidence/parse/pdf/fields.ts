import { checkbox, oneLine } from "../text.ts";
import { onOneLine, type Piece } from "./fragments.ts";

/** As PDF.js describes it. */
export interface Annotation {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  password?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  checkBox?: boolean;
  radioButton?: boolean;
  pushButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

/** What a form's field shows, or what was typed onto the page. */
export function shownIn(field: Annotation): string {
  if (field.subtype === "FreeText") return oneLine(field.contentsObj?.str ?? "");
  if (field.subtype !== "Widget" || field.hidden || field.password || field.pushButton) return "";
  if (field.checkBox || field.radioButton) {
    return checkbox(
      Boolean(field.fieldValue) &&
        field.fieldValue !== "Off" &&
        field.fieldValue === (field.exportValue ?? field.buttonValue),
    );
  }
  const shown = (value: string) =>
    field.options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  return oneLine([field.fieldValue ?? []].flat().map(shown).join(", "));
}

/** A field's value, where it stands. */
export interface Value extends Piece {
  name: string | undefined;
}

const isBox = (value: Piece) => /^\[[x ]\]$/.test(value.text);

function nearest(labels: Piece[], distanceTo: (label: Piece) => number) {
  return labels.map((label) => ({ label, distance: distanceTo(label) })).sort((a, b) => a.distance - b.distance)[0];
}

function labelsAround(fragments: Piece[], value: Piece) {
  const beside = fragments.filter((label) => onOneLine(label, value));
  const over = fragments.filter((label) => label.y < value.y && label.left < value.right && label.right > value.left);
  return {
    left: nearest(
      beside.filter((label) => label.left < value.left),
      (label) => Math.max(0, value.left - label.right),
    ),
    right: nearest(
      beside.filter((label) => label.left >= value.left),
      (label) => label.left - value.right,
    ),
    above: nearest(over, (label) => value.y - label.y),
  };
}

/** Puts each value where a person reads it: beside the label on its line, else after the one above it. */
export function insertValues(fragments: Piece[], values: Value[]): void {
  const placed = values
    .toSorted((a, b) => a.left - b.left)
    .map((value) => ({ value, ...labelsAround(fragments, value) }));
  // The boxes of one line all stand on the same side of their labels.
  const unlabelled = placed.filter(
    ({ value, right }) => isBox(value) && (right?.distance ?? Infinity) > value.size * 2,
  );
  for (const { value, left, right, above } of placed) {
    const isUnder = above && above.distance < value.size * 2.5 && !isBox(value);
    if (isBox(value) && right && !(left && unlabelled.some((other) => onOneLine(other.value, value)))) {
      right.label.text = `${value.text} ${right.label.text}`;
    } else if (left && (left.distance < value.size * 4 || !isUnder)) {
      // A blank to write on may be in the middle of its label.
      const { text } = left.label;
      const hasBlank = value.left < left.label.right - value.size && /_{3}/.test(text);
      left.label.text = hasBlank ? text.replace(/_{3,}/, () => value.text) : `${text} ${value.text}`;
    } else if (isUnder) {
      above.label.text += ` ${value.text}`;
    } else {
      const text = value.name ? `${oneLine(value.name)}: ${value.text}` : value.text;
      fragments.splice(fragments.findLastIndex((other) => other.y <= value.y) + 1, 0, { ...value, text });
    }
  }
}
