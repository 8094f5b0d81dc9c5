import fc from "fast-check";
import { expect, test } from "vitest";
import { masker } from "../../src/evidence/secrets/mask.ts";
import { scratch } from "../batch/support.ts";
import {
  addedFile,
  bodyOf,
  GITHUB_TOKEN,
  LOCKED_KEY,
  noise,
  PASSWORD,
  PRIVATE_KEY,
  SHORT_KEY,
} from "../support/secrets.ts";

const fresh = () => masker(scratch().home, true);
const untagged = (text) => text.replace(/\[masked ([\w -]+) [a-z]{6}\]/g, "«$1»");
const RANDOM = `a1b2${noise(28)}`;

const SECRETS = [
  ["notes.md", "Use § for the bot.", GITHUB_TOKEN, "github token"],
  ["a.js", 'const t = "§"; // secretlint-disable-line', GITHUB_TOKEN, "github token"],
  ["a.txt", "id §", `AKIA${noise(16).toUpperCase()}`, "aws token"],
  ["a.py", 'stripe.charge("§")', `sk_live_${noise(24)}`, "stripe token"],
  ["a.log", "cookie: session=§; Path=/", `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`, "web token"],
  ["credentials", "aws_secret_access_key = §", `${noise(19)}/${noise(20, 1)}`, "key"],
  ["config/app.yaml", "db:\n  password: § # prod\n  port: 5432", "swordfish", "password"],
  ["config/secrets.yaml", "host: db1.internal\nmailer: §\nregion: eu-west-1", RANDOM, "secret"],
  ["pod.yaml", "- name: DB_PASSWORD\n  value: §", PASSWORD, "password"],
  ["standard input", "export DB_PASS=§", "swordfish", "password"],
  [".env", "MAILGUN_KEY=§", RANDOM, "token"],
  [".npmrc", "//registry.example/:_authToken=§", RANDOM, "token"],
  ["a.json", '{"user":"kim","clientSecret":"§","n":1}', PASSWORD, "secret"],
  ["a.ts", 'const password: string = "§";', "swordfish", "password"],
  ["a.ts", 'const apiKey = process.env.API_KEY ?? "§";', RANDOM, "key"],
  ["a.py", 'os.environ.get("SECRET_KEY", "§")', `k#${PASSWORD}(x`, "key"],
  ["a.xml", "<password>§</password>", "swordfish", "password"],
  ["a.cs", 'Connect("Server=db;Password=§;Pooling=true");', "hunter22", "password"],
  ["a.sql", "CREATE USER kim IDENTIFIED BY '§';", "swordfish", "password"],
  ["a.sh", "mysql --password=§ shop", PASSWORD, "password"],
  ["a.md", "Connect to postgres://app:§@db.internal/shop.", `p@${PASSWORD}`, "password"],
  ["a.md", "GET /v1/items?api_key=§&page=2", RANDOM, "key"],
  ["a.md", 'curl -H "Authorization: Bearer §"', RANDOM, "token"],
  ["a.md", "The password for the router is §.", PASSWORD, "password"],
  ["a.md", "- **Password:** `§`", PASSWORD, "password"],
  ["a.md", "비밀번호: §", PASSWORD, "password"],
  ["config/app.yaml", "password: §", "사랑해요오늘도", "password"],
  [".env", "DB_PASSWORD=§", "секретноеслово", "password"],
  ["a.json", '{"password":"§"}', "ひみつのことば", "password"],
  ["a.md", "The password is § for now.", "Größe2024!", "password"],
  ["a.md", "비밀번호는 §입니다.", PASSWORD, "password"],
  ["a.md", "관리자 비밀번호: §", "사랑해요", "password"],
  ["a.md", "密码：§", "我爱北京天安门", "password"],
  ["standard input", "db:\n  password: §\n  port: 5432", "swordfish", "password"],
  ["a.xlsx", "User: kim | Password: § | Floor: 2", "swordfish", "password"],
  [".env", 'DB_PASSWORD="§"', "correct horse battery", "password"],
  ["a.md", "| User | **Admin password**  |\n|---|---|\n| kim  | §        |", "swordfish", "password"],
  ["logins.csv", "이름,비밀번호\n김,§", "사랑해요", "password"],
  ["logins.csv", 'note,login_password,Age (days)\n\nshort\n"two\nlines",§,3', "correct horse", "password"],
  ["logins.csv", "site,password,note\nshop,§,old", "swordfish", "password"],
  ["a.docx", "User | Password\nkim | §\n\nRoom | Floor\nlobby | ground", PASSWORD, "password"],
];

test.each(SECRETS)("masks only the value in %s: %j", async (name, line, secret, kind) => {
  const { text, masked } = await fresh()(name, line.replace("§", secret));
  expect(untagged(text)).toBe(line.replace("§", `«${kind}»`));
  expect(masked).toEqual([{ name, kind, line: line.split("§")[0].split("\n").length }]);
});

test.each([
  ["a.ts", "const password = form.password2;\nif (token === other) secret = await load(key);\nlet pwd = hash256;"],
  ["a.ts", 'interface A { password: string; token: Token }\nconst url = "?password=" + given + "&x=1";'],
  ["a.ts", 'const labels = { password: "Enter your password", token: "identifier", apiKey: "X-Api-Key" };'],
  ["a.ts", 'pem.replace("-----BEGIN PRIVATE KEY-----", "")\n  .replace("-----END PRIVATE KEY-----", "");'],
  [
    "a.yml",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a template of another language
    "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nsecret: !vault db\npassword_file: /run/db\nid-token: write",
  ],
  [
    "a.yml",
    `password: $2b$12$${noise(53)}\ncommit: ${"3f9a".repeat(10)}\nintegrity: sha512-${noise(80)}\npublic_key: ${RANDOM}`,
  ],
  [".env", "API_KEY=your-key-here\nPASSWORD=\nMAX_TOKENS=4096\nPWD=/home/kim"],
  ["a.md", "The password is case-sensitive. Password: 8-character minimum. The secret: patience! A token is 4 bytes."],
  ["a.md", "postgres://user:password@localhost/db, and https://shop.example:8080/a@b"],
  ["a.ts", 'const labels = { password: "비밀번호", newPassword: "新しいパスワード", oldPassword: "Старый пароль" };'],
  ["locales/th.yml", 'password: รหัสผ่าน\nforgot_password: "Lupa kata sandi"'],
  ["a.md", "비밀번호는 90일마다 바꾼다. 비밀번호는 AES256으로 암호화한다.\n비밀번호: 필수\n密码：至少8位，包含数字。"],
  ["a.md", "Then reset your password, and log in\nagain, as before\n\nPassword: mandatory"],
  ["a.md", "Plan | Password\nFree | Yes\nTeam | Optional"],
])("leaves names, expressions and hashes in %s: %j", async (name, text) => {
  expect(await fresh()(name, text)).toEqual({ text, masked: [] });
});

test.each([
  ["as it is", PRIVATE_KEY, (key) => key],
  ["that is short", SHORT_KEY, (key) => key],
  ["under a passphrase", LOCKED_KEY, (key) => key],
  [
    "of a service account",
    PRIVATE_KEY,
    (key) => JSON.stringify({ type: "service_account", private_key: key }, null, 2),
  ],
  ["in YAML", PRIVATE_KEY, (key) => `key: |\n${key.replace(/^/gm, "    ")}`],
  ["in code", PRIVATE_KEY, (key) => key.replace(/.+/g, '  "$&\\n" +')],
  ["in a diff", PRIVATE_KEY, (key) => addedFile("id.pem", key)],
  ["on one line", PRIVATE_KEY, (key) => key.replaceAll("\n", " ")],
  ["that is cut off", PRIVATE_KEY, (key) => key.split("-----END")[0]],
])("masks a private key %s, and keeps its lines", async (_, key, wrap) => {
  const given = `${wrap(key)}\nThe end.`;
  const { text, masked } = await fresh()("standard input", given);
  for (const line of bodyOf(key)) expect(text).not.toContain(line);
  expect(masked.map(({ kind }) => kind)).toEqual(["private key"]);
  expect(text.split("\n")).toHaveLength(given.split("\n").length);
  expect(text).toMatch(/BEGIN [A-Z ]*PRIVATE KEY.*The end\.$/s);
});

test("masks every secret column of a table", async () => {
  const { text } = await fresh()("a.csv", "password,user,API key\nswordfish,kim,marlinspike");
  expect(untagged(text)).toBe("password,user,API key\n«password»,kim,«key»");
});

test("a picture of many megabytes in a page is passed over", async () => {
  const { masked } = await fresh()("a.md", `![](data:image/png;base64,${"QUJD".repeat(5e6)})\n${GITHUB_TOKEN}`);
  expect(masked).toEqual([{ name: "a.md", line: 2, kind: "github token" }]);
});

test("one secret has one placeholder in a data folder, and another elsewhere", async () => {
  const { home } = scratch();
  const tag = async (mask, name, secret) => (await mask(name, `password: ${secret}`)).text;
  const first = await tag(masker(home, true), "a.yml", PASSWORD);
  expect(await tag(masker(home, true), "b.yml", PASSWORD)).toBe(first);
  expect(await tag(masker(home, true), "a.yml", `${PASSWORD}2`)).not.toBe(first);
  expect(await tag(fresh(), "a.yml", PASSWORD)).not.toBe(first);
  expect(await tag(masker(home, false), "a.yml", PASSWORD)).toContain(PASSWORD);
});

test("a diff's secrets are placed in its files, and only new ones count as added", async () => {
  const changed = `--- a/app.yml\n+++ b/app.yml\n@@ -7,3 +7,3 @@\n db:\n-  password: swordfish\n-  token: ${GITHUB_TOKEN}\n+  password: marlinspike\n+    token: ${GITHUB_TOKEN}\n`;
  const { masked } = await fresh()("standard input", changed + addedFile("a.py", "password = swordfish"));
  expect(masked.filter(({ added }) => added)).toEqual([{ name: "app.yml", line: 8, kind: "password", added: true }]);
  expect(masked).toHaveLength(4);
});

test("whatever stands around them, secrets go, lines stay, and masking again changes nothing", async () => {
  const mask = fresh();
  const lines = SECRETS.filter(([, , secret]) => secret.length > 12).filter(([name]) => !/secrets|docx|csv/.test(name));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.string(), fc.constantFrom(...lines)), { maxLength: 6 }), async (parts) => {
      const given = parts.map(([filler, [, line, secret]]) => `${filler}\n${line.replace("§", secret)}\n`).join("");
      const { text } = await mask("notes", given);
      for (const [, [, , secret]] of parts) expect(text).not.toContain(secret);
      expect(text.split("\n")).toHaveLength(given.split("\n").length);
      expect(await mask("notes", text)).toEqual({ text, masked: [] });
    }),
    { seed: 1, numRuns: 200 },
  );
});
