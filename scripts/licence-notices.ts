import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence. Leave it unbundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0)
    texts.push(`The package holds no licence file. See https://spdx.org/licenses/${license}.html`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Writes the licences of the packages whose code is in the bundle. */
export function licenceNotices(fileName: string): Plugin {
  return {
    name: "licence-notices",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
      const notices = [...new Set([...folders].map(noticeOf))].sort();
      this.emitFile({ type: "asset", fileName, source: `${notices.join(`\n\n${"=".repeat(80)}\n\n`)}\n` });
    },
  };
}
