import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const chromiumPath =
  process.env.COLOSSEUM_TEST_CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export function launchChromium() {
  if (!chromiumPath) throw new Error("Chromium is not on the PATH. Install it, or set COLOSSEUM_TEST_CHROMIUM.");
  return chromium.launch({ executablePath: chromiumPath, args: [...QUIET, "--disable-sync", "--no-first-run"] });
}
