import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";

export type Source = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

/** A level or upright line: where it stands across its direction, and its two ends. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

export interface Drawing {
  /** The area that pictures cover. */
  pictures: number;
  paths: number;
  level: Rule[];
  upright: Rule[];
  /** The letters of each run of text, with their widths in thousandths of the font's size. Numbers are gaps. */
  glyphs: { font: string; shown: ({ unicode: string; width: number } | number)[] }[];
}

type Matrix = [number, number, number, number, number, number];
type Point = [x: number, y: number];

/** A filled shape thinner than this is a line. */
const THIN = 3;
const SMALLEST_PICTURE = 1000;
/** How many numbers follow each step of a path, as PDF.js writes it: move, line, two kinds of curve, and close. */
const OPERANDS = [2, 2, 6, 4, 0];

// Node 20 lacks it, and PDF.js then gives up on a page's drawing at its first font.
const buffers = ArrayBuffer.prototype as ArrayBuffer & { transferToFixedLength?(length: number): ArrayBuffer };
buffers.transferToFixedLength ??= function (length) {
  return this.slice(0, length);
};

/** What a page draws besides its text. */
export async function drawingOf(source: Source, viewport: number[]): Promise<Drawing> {
  const { OPS, AnnotationMode, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await source.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const drawing: Drawing = { pictures: 0, paths: 0, level: [], upright: [], glyphs: [] };
  const saved: Matrix[] = [];
  let matrix = viewport as Matrix;
  let font = "";
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform || (operator === OPS.paintFormXObjectBegin && args[0])) {
      matrix = Util.transform(matrix, operator === OPS.transform ? args : args[0]) as Matrix;
      // Pictures are not decoded, but each is a unit square that is stretched to its size. A scan may be many strips.
      const area = Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]);
      if (area > SMALLEST_PICTURE) drawing.pictures += area;
    }
    if (operator === OPS.setFont) font = args[0];
    if (operator === OPS.showText) drawing.glyphs.push({ font, shown: args[0] });
    if (operator !== OPS.constructPath || args[0] === OPS.endPath) continue;
    drawing.paths++;
    const isFill = args[0] === OPS.fill || args[0] === OPS.eoFill;
    for (const points of outlinesOf(args[1]?.[0] ?? [], matrix)) {
      if (isFill) addRule(drawing, points);
      else for (let end = 2; end <= points.length; end++) addRule(drawing, points.slice(end - 2, end));
    }
  }
  return drawing;
}

function outlinesOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): Point[][] {
  const outlines: Point[][] = [];
  for (let at = 0; at < path.length; ) {
    const step = path[at] ?? 0;
    const operands = OPERANDS[step] ?? 0;
    at += 1 + operands;
    if (step === 0) outlines.push([]);
    const [x = 0, y = 0, outline = []] = [path[at - 2], path[at - 1], outlines.at(-1)];
    const point: Point | undefined = operands > 0 ? [a * x + c * y + e, b * x + d * y + f] : outline[0];
    if (point) outline.push(point);
  }
  return outlines;
}

function addRule({ level, upright }: Drawing, points: Point[]): void {
  const extent = (axis: 0 | 1) => ({
    from: points.reduce((least, point) => Math.min(least, point[axis]), Infinity),
    to: points.reduce((most, point) => Math.max(most, point[axis]), -Infinity),
  });
  const [x, y] = [extent(0), extent(1)];
  const [width, height] = [x.to - x.from, y.to - y.from];
  if (height < THIN && width > THIN) level.push({ at: y.from + height / 2, ...x });
  else if (width < THIN && height > THIN) upright.push({ at: x.from + width / 2, ...y });
}
