import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { Interrupted, messageOf, UsageError } from "../record/errors.ts";
import type { Arena } from "./arena.ts";
import { loopbackOnly, needsToken, safeHeaders, sameOrigin } from "./guard.ts";
import { LARGEST_JSON, LARGEST_UPLOAD, MEGABYTE } from "./limits.ts";
import { openApi } from "./openapi.ts";
import { servePage } from "./page.ts";
import { refusal } from "./refusal.ts";
import type { Route } from "./route.ts";
import { checkRoutes } from "./routes/checks.ts";
import { eventRoutes } from "./routes/events.ts";
import { exportRoutes } from "./routes/exports.ts";
import { runRoutes } from "./routes/runs.ts";
import { setupRoutes } from "./routes/setup.ts";

const ROUTES = [setupRoutes, runRoutes, checkRoutes, eventRoutes, exportRoutes];

function limitFor({ body }: Route): MiddlewareHandler {
  if (!body) return (_, next) => next();
  const maxSize = body === "bytes" ? LARGEST_UPLOAD : LARGEST_JSON;
  const onError = () => {
    throw refusal(413, `The body is over ${maxSize / MEGABYTE} MB. Send less at a time.`);
  };
  return bodyLimit({ maxSize, onError });
}

function statusOf(error: Error) {
  if (error instanceof HTTPException) return error.status;
  return error instanceof UsageError ? 400 : error instanceof Interrupted ? 503 : 500;
}

export function createApp(arena: Arena, token: string | undefined, pageFolder: string): Hono {
  const app = new Hono();
  const uncached: MiddlewareHandler = (context, next) => {
    context.header("Cache-Control", "no-store");
    return next();
  };
  app.use(safeHeaders(), uncached, sameOrigin, token ? needsToken(token) : loopbackOnly);

  const routes = ROUTES.flatMap((make) => make(arena));
  for (const route of routes) app[route.method](route.path, limitFor(route), route.handle);
  app.get("/api/openapi.json", (context) => context.json(openApi(routes)));
  app.get("*", servePage(pageFolder));

  app.notFound((context) => context.json({ error: "There is no such route. /api/openapi.json lists them." }, 404));
  app.onError((error, context) => {
    const status = statusOf(error);
    if (status === 500) arena.engine.settings.notify(messageOf(error));
    return context.json({ error: messageOf(error) }, status);
  });
  return app;
}
