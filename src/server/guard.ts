import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { isLoopback } from "../common/loopback.ts";
import { UsageError } from "../record/errors.ts";
import { refusal } from "./refusal.ts";

const SHORTEST_TOKEN = 16;
const COOKIE = "colosseum";
const COOKIE_SECONDS = 30 * 24 * 3600;
const [SELF, NONE] = [["'self'"], ["'none'"]];

/** The token, if there is one. Only a server that no other machine can reach may go without. */
export function tokenFor(host: string, env: Record<string, string | undefined>): string | undefined {
  const token = env.COLOSSEUM_TOKEN?.trim() || undefined;
  const cure = `Set COLOSSEUM_TOKEN to a secret of ${SHORTEST_TOKEN} or more characters, such as from \`openssl rand -hex 24\`.`;
  if (!token && !isLoopback(host)) throw new UsageError(`Other machines could reach a server at ${host}. ${cure}`);
  if (token && token.length < SHORTEST_TOKEN) throw new UsageError(`The token is too short. ${cure}`);
  return token;
}

export const safeHeaders = () =>
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: [...SELF, "data:"],
      fontSrc: SELF,
      connectSrc: SELF,
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
    xFrameOptions: "DENY",
    // Whether a name is bound to HTTPS is for the proxy that provides it to say.
    strictTransportSecurity: false,
  });

/** Refuses what another site makes a browser send. Following a link to the page is fine. */
export const sameOrigin: MiddlewareHandler = ({ req }, next) => {
  const origin = req.header("origin");
  const isForeign = origin !== undefined && URL.parse(origin)?.host !== req.header("host")?.toLowerCase();
  const isFromElsewhere = ["cross-site", "same-site"].includes(req.header("sec-fetch-site") ?? "");
  if (isForeign || (isFromElsewhere && req.path.startsWith("/api/")))
    throw refusal(403, "The request came from another site. Open this server's own page.");
  return next();
};

/** A site can point its own name at 127.0.0.1, and is then its own origin; the name gives it away. */
export const loopbackOnly: MiddlewareHandler = ({ req }, next) => {
  if (!isLoopback(URL.parse(`http://${req.header("host") ?? ""}`)?.hostname ?? ""))
    throw refusal(403, "This server answers only as localhost. To reach it by another name, set COLOSSEUM_TOKEN.");
  return next();
};

function matches(given: string | undefined, secret: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(secret));
}

function signIn(context: Context, session: string): Response {
  const secure = context.req.header("x-forwarded-proto") === "https";
  // Not Strict, which would sign out whoever follows a colleague's link to a run.
  setCookie(context, COOKIE, session, { httpOnly: true, sameSite: "Lax", secure, maxAge: COOKIE_SECONDS });
  return context.redirect("/", 303);
}

export function needsToken(token: string): MiddlewareHandler {
  const session = createHmac("sha256", token).update("browser").digest("base64url");
  return async (context, next) => {
    const { req } = context;
    if (req.method === "GET" && req.path === "/" && matches(req.query("token"), token)) return signIn(context, session);
    const bearer = /^Bearer +(.+)$/i.exec(req.header("authorization") ?? "")?.[1];
    if (matches(bearer, token) || matches(getCookie(context, COOKIE), session)) return next();
    context.header("WWW-Authenticate", "Bearer");
    throw refusal(401, "This server needs its token. Open /?token=TOKEN once, or send Authorization: Bearer TOKEN.");
  };
}
