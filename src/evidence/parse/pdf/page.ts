import { getResolvedPDFJS } from "unpdf";
import { inFont } from "../symbols.ts";
import { drawingOf, type Source } from "./drawing.ts";
import { type Annotation, insertValues, shownIn, type Value } from "./fields.ts";
import { commonest, fragmentsOf, type Piece } from "./fragments.ts";
import { isInMargin, type Page } from "./margins.ts";
import { bandsOf } from "./rows.ts";
import { withRuledTables } from "./ruled.ts";
import { withoutStruck } from "./struck.ts";

type Viewport = ReturnType<Source["getViewport"]>;

/** A page with less text than this is looked at for pictures. */
const LITTLE_TEXT = 200;
/** Of a page's area. */
const PICTURE = { large: 0.4, small: 0.04 };
/** With no text, this many shapes are a drawing, or letters that were turned into outlines. */
const MANY_PATHS = 50;
/** What a font gives that does not say which letters it draws. */
const UNMAPPED = /[\p{Co}\ufffd]|[^\P{Cc}\s]/gu;
const FIELD_SIZE = 10;

/** A page's lines, with the values of its form. It is unread if it is a picture, or if its font hides its letters. */
export async function readPage(source: Source): Promise<Page & { isUnread: boolean }> {
  const { Util } = await getResolvedPDFJS();
  const items = (await source.getTextContent()).items.filter((item) => "str" in item);
  const quarters = ([a = 1, b = 0]: number[]) => (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
  // The page is held so that most of its text is level.
  const rotation = 90 * commonest(items.map(({ transform, str }) => [quarters(transform), str.length]));
  const viewport = source.getViewport({ scale: 1, rotation });
  const { width, height } = viewport;
  const stored = items
    .map(({ str }) => str)
    .join("")
    .replace(/\s/g, "");
  if ((stored.match(UNMAPPED)?.length ?? 0) > stored.length / 3) return { height, pieces: [], isUnread: true };

  const printed = items.map((item): Piece => {
    const matrix: number[] = Util.transform(viewport.transform, item.transform);
    const [x = 0, y = 0] = matrix.slice(4);
    // Text that runs another way is measured along itself.
    const places = [
      [x, y],
      [y, width - x],
      [width - x, height - y],
      [height - y, x],
    ];
    const [left = 0, baseline = 0] = places[quarters(matrix)] ?? [];
    return {
      text: spelled(item.str),
      left,
      right: left + item.width,
      y: baseline,
      size: item.height || 1,
      font: item.fontName,
    };
  });
  const drawing = await drawingOf(source, viewport.transform);
  const runs = withoutStruck(printed, drawing);
  const lines = fragmentsOf(runs);
  const values = ((await source.getAnnotations()) as Annotation[]).flatMap((field) => valueIn(field, viewport));
  insertValues(lines, values);

  const body = lines.filter((line) => !isInMargin(line, height));
  const mayBeScan = body.reduce((sum, { text }) => sum + text.length, 0) < LITTLE_TEXT;
  const mayHoldTable = values.length === 0 && hasUnevenRows(body);
  source.cleanup();
  const share = mayBeScan ? drawing.pictures / (width * height) : 0;
  // A scanner's stamp stands in the margin.
  if (share > PICTURE.large) return { height, pieces: body, isUnread: true };
  if (body.length === 0 && (share > PICTURE.small || (lines.length < 3 && drawing.paths > MANY_PATHS))) {
    return { height, pieces: lines.filter(({ y }) => y < height / 2), isUnread: true };
  }
  return { height, pieces: mayHoldTable ? withRuledTables(runs, drawing) : lines, isUnread: false };
}

/** Where every row has the same cells, of one line each, the text says all that the table's lines could. */
function hasUnevenRows(lines: Piece[]): boolean {
  const bands = bandsOf(lines);
  const isRow = (band: unknown[]) => band.length > 1;
  const rows = bands.slice(bands.findIndex(isRow), bands.findLastIndex(isRow) + 1);
  return (
    rows.length > 1 && rows.some((band) => band.length !== rows[0]?.length || band.some((cell) => cell.length > 1))
  );
}

/** Word leaves its bullets and the letters of its Symbol font in the private area. */
function spelled(text: string): string {
  return text.replace(/[\uf020-\uf0ff]/g, (code) => {
    if (/[\uf0fb-\uf0fe]/.test(code)) return inFont(code, "Wingdings");
    return /[\uf0b7\uf0a7\uf0d8]/.test(code) ? "•" : inFont(code, "Symbol");
  });
}

function valueIn(field: Annotation, viewport: Viewport): Value[] {
  const text = shownIn(field);
  if (!text) return [];
  const [x1, y1, x2, y2] = viewport.convertToViewportRectangle(field.rect) as [number, number, number, number];
  const y = Math.min((y1 + y2) / 2 + FIELD_SIZE / 3, Math.min(y1, y2) + FIELD_SIZE * 1.5);
  const name = field.alternativeText || field.fieldName;
  return [{ text, name, left: Math.min(x1, x2), right: Math.max(x1, x2), y, size: FIELD_SIZE }];
}
