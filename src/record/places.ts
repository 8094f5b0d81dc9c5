/** Takes apart `path:line` or `path:first-last`. Null if it names no lines. */
export function linesIn(place: string | null) {
  const [, path, first, last = first] = /^(.*):(\d+)(?:-(\d+))?$/s.exec(place ?? "") ?? [];
  return path === undefined ? null : { path, first: Number(first), last: Number(last) };
}
