import { basename, extname } from "node:path";
import { FOREIGN_EXTENSIONS } from "../parse/format.ts";

const EXTENSIONS = {
  prose: "md markdown mdx txt text rst adoc asciidoc org tex srt vtt",
  html: "html htm xhtml",
  pdf: "pdf",
  office: "docx docm dotx xlsx xlsm xltx pptx pptm ppsx potx",
  email: "eml mht mhtml",
  notebook: "ipynb",
  // Not read, but listed, so that each is refused by its name.
  foreign: FOREIGN_EXTENSIONS,
  table: "csv tsv",
  diff: "diff patch",
  code: `js jsx mjs cjs ts tsx mts cts vue svelte astro css scss less py pyi rb php pl pm lua r jl go rs c h cc cpp cxx hpp
    cs fs java kt kts scala groovy gradle swift m mm dart ex exs erl hs ml clj elm zig nim sol sh bash zsh fish ps1 bat
    sql graphql proto tf hcl nix cmake mk json jsonl jsonc yaml yml toml ini cfg conf properties xml log`,
  binary: `png jpg jpeg gif webp avif bmp ico tif tiff heic svg mp3 wav flac ogg mp4 mov avi mkv webm woff woff2 ttf otf
    zip gz tgz bz2 xz zst 7z rar tar jar exe dll so dylib o a class pyc wasm node bin db sqlite gguf lock map`,
};

export type Kind = keyof typeof EXTENSIONS;

const KINDS = new Map(
  Object.entries(EXTENSIONS).flatMap(([kind, list]) => list.split(/\s+/).map((name) => [`.${name}`, kind as Kind])),
);

export function isUrl(name: string): boolean {
  return /^https?:\/\//i.test(name);
}

/** What a file holds, going by its name; null when the name does not say. */
export function kindOf(name: string): Kind | null {
  if (isUrl(name)) return null;
  const file = basename(name).toLowerCase();
  if (/^(?:readme|licen[cs]e|changelog|notice|notes|todo)$/.test(file)) return "prose";
  if (/^(?:make|docker|gem|rake|just|jenkins)file$/.test(file)) return "code";
  return KINDS.get(extname(file)) ?? null;
}
