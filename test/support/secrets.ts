import { createHash, generateKeyPairSync } from "node:crypto";

/** Made at run time, so that the repository holds nothing that looks like a live secret. */
export const noise = (length, seed = "") =>
  createHash("sha512").update(`noise ${seed}`).digest("base64").replace(/\W/g, "").slice(0, length);

export const GITHUB_TOKEN = `ghp_${noise(36)}`;
export const PASSWORD = `Tr0ub-${noise(6, "password")}`;

const pem = (type, options, more = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: "pkcs8", format: "pem", ...more });
export const PRIVATE_KEY = pem("ec", { namedCurve: "P-256" });
export const SHORT_KEY = pem("ed25519", {});
export const LOCKED_KEY = pem("ec", { namedCurve: "P-256" }, { type: "sec1", cipher: "aes-128-cbc", passphrase: "x" });

/** Less a first character that could be a diff's sign. */
export const bodyOf = (key) =>
  key
    .split("\n")
    .filter((line) => /^[\w+/=]{8,}$/.test(line))
    .map((line) => line.replace(/^\++/, ""));

export const addedFile = (path, text) => {
  const lines = text.trimEnd().split("\n");
  const header = `diff --git a/${path} b/${path}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n`;
  return `${header}${lines.map((line) => `+${line}\n`).join("")}`;
};
