import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import type { Handler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../common/package-path.ts";
import { refusal } from "./refusal.ts";

export function builtPage(): string {
  return packagePath("dist", "web");
}

/** The folder's files by URL path. A request only ever picks among them, so it cannot name a path of its own. */
async function filesIn(folder: string): Promise<Map<string, string>> {
  const found = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  const files = found.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(files.map((file) => [`/${relative(folder, file).replaceAll(sep, "/")}`, file]));
}

export function servePage(folder: string): Handler {
  return async (context) => {
    const isPage = /^\/(runs\/[^/]+)?$/.test(context.req.path);
    const file = (await filesIn(folder)).get(isPage ? "/index.html" : context.req.path);
    if (!file && isPage) throw refusal(404, "The web page is not built. Run `npm run build`.");
    if (!file) return context.notFound();
    return context.body(await readFile(file), 200, { "Content-Type": getMimeType(file) ?? "application/octet-stream" });
  };
}
