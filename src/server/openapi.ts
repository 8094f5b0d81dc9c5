import { z } from "zod";
import { VERSION } from "../run/version.ts";
import type { Route } from "./route.ts";
import { Failure } from "./schemas.ts";

const JSON_TYPE = "application/json";

function jsonSchema(shape: z.ZodType, io: "input" | "output") {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io });
  return schema;
}

function parameters({ path, query }: Route) {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? jsonSchema(query, "input") : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function requestBody({ body }: Route) {
  if (!body) return undefined;
  const content =
    body === "bytes" ? { "application/octet-stream": {} } : { [JSON_TYPE]: { schema: jsonSchema(body, "input") } };
  return { required: !(body instanceof z.ZodOptional), content };
}

function response({ description, schema, types = schema ? [JSON_TYPE] : [] }: Route["replies"][number]) {
  const media = schema ? { schema: jsonSchema(schema, "output") } : {};
  return { description, ...(types.length > 0 && { content: Object.fromEntries(types.map((type) => [type, media])) }) };
}

export function openApi(routes: Route[]) {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    const replies = { ...route.replies, default: { description: "The cause, then the cure.", schema: Failure } };
    const responses = Object.fromEntries(Object.entries(replies).map(([status, reply]) => [status, response(reply)]));
    const operation = {
      summary: route.summary,
      parameters: parameters(route),
      requestBody: requestBody(route),
      responses,
    };
    paths[path] = { ...paths[path], [route.method]: operation };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Colosseum", version: VERSION },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    security: [{}, { token: [] }],
    paths,
  };
}
