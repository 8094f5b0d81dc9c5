import querystring from "node:querystring";
import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { messageOf, UsageError } from "../record/errors.ts";
import { codeOf } from "./codes.ts";
import type { Backend, Tables } from "./database.ts";

/** The network; then the server: no connection, shutting down or starting, full, a deadlock, a failover, a stall. */
const TRANSIENT_CODE =
  /^(ECONN\w+|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|ENOENT|EAI_AGAIN|08...|57P0[1235]|53300|40001|40P01|25006|25P03)$/;
/** The driver's own connection errors have no code. */
const TRANSIENT_MESSAGE = /connection (terminated|error|has been discarded)|timeout/i;

export function connectionPool(databaseUrl: string, max: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString: databaseUrl,
    max,
    allowExitOnIdle: true,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 45_000,
    // A frozen process must not keep a run's row locked against a takeover.
    idle_in_transaction_session_timeout: 30_000,
  });
  // A dropped connection also fails its next query, which is retried; unheard, these events would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

/** Words an error of this database as its cause and cure, without the password. */
export function explainer(databaseUrl: string): (error: unknown) => string {
  const passwords = passwordsIn(databaseUrl);
  return (error) => {
    const cause = passwords.reduce((text, secret) => text.replaceAll(secret, "***"), messageOf(error) || codeOf(error));
    return `Cannot use the PostgreSQL store (${cause}); check COLOSSEUM_DATABASE_URL and that the server is up.`;
  };
}

export function postgres(databaseUrl: string): Backend {
  const explain = explainer(databaseUrl);
  const pool = connectionPool(databaseUrl, 8);
  return {
    queries: new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }),
    now: sql`(extract(epoch from clock_timestamp())::float8 * 1000)`,
    forUpdate: sql`for update`,
    text: sql`text collate "C"`,
    findFormatTable: sql`select 1 from pg_tables where schemaname = current_schema() and tablename = 'store_format'`,
    lockSchema: sql`select pg_advisory_xact_lock(hashtext('colosseum ' || current_schema()))`,
    idAmong: (ids) => sql`id = any(${ids})`,
    isTransient: (error) =>
      codeOf(error) ? TRANSIENT_CODE.test(codeOf(error)) : TRANSIENT_MESSAGE.test(messageOf(error)),
    explain,
    scrubs: [],
  };
}

function passwordsIn(databaseUrl: string): string[] {
  const url = URL.parse(databaseUrl);
  // An unescaped / or # in a password pushes the rest of it into parts that errors quote.
  if (!url || !/^postgres(ql)?:$/.test(url.protocol) || `${url.pathname}${url.hash}`.includes("@")) {
    throw new UsageError(
      "COLOSSEUM_DATABASE_URL is malformed; write it as postgres://user:password@host/database, with the password percent-encoded.",
    );
  }
  return [url.password, querystring.unescape(url.password), ...url.searchParams.getAll("password")].filter(Boolean);
}
