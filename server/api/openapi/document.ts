import { z } from 'zod';
import { description, version } from '../../../package.json';
import type { JsonObject } from '../../json';
import { REST_PREFIX, restRoutes } from '../rest';
import { componentSchemas, ref, type Schema, schemaOf } from './schemas';

type Route = (typeof restRoutes)[number];

const json = (schema: Schema) => ({ 'application/json': { schema } });

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'The same key from the same agent returns the same call. With another body it is idempotency-conflict.',
  schema: { type: 'string', maxLength: 255 },
};

const REFUSED = {
  description:
    'The request was refused and changed nothing: 400 invalid-params or unknown-tool; 401; 403; 404; 409 plan-changed, already-decided or idempotency-conflict; 413; 429 or 503, with Retry-After.',
  headers: { 'Retry-After': { description: 'Seconds to wait before trying again', schema: { type: 'integer' } } },
  content: json(ref('Refusal')),
};

/** A procedure has one input. REST takes it from the path, and from the query or the body. */
function requestOf({ name, procedure, method, path }: Route) {
  if (name === 'calls.submit')
    return { parameters: [IDEMPOTENCY_KEY], requestBody: { required: true, content: json(ref('Submission')) } };
  const [input] = procedure._def.inputs;
  const whole = input instanceof z.ZodType ? schemaOf(input, 'input') : {};
  const { properties = {}, required = [] } = whole;
  const isInPath = (field: string) => path.includes(`{${field}}`);
  const hasBody = method === 'POST' || method === 'PUT';
  const parameters = Object.entries(properties)
    .filter(([field]) => isInPath(field) || !hasBody)
    .map(([field, schema]) => ({
      name: field,
      in: isInPath(field) ? 'path' : 'query',
      required: isInPath(field) || required.includes(field),
      description: (schema as Schema).description,
      schema,
    }));
  if (!hasBody) return { parameters };
  const body = {
    ...whole,
    properties: Object.fromEntries(Object.entries(properties).filter(([field]) => !isInPath(field))),
    required: required.filter((field) => !isInPath(field)),
  };
  return { parameters, requestBody: { required: body.required.length > 0, content: json(body) } };
}

function answerOf({ name, procedure }: Route) {
  const { output } = procedure._def as { output?: unknown };
  if (output instanceof z.ZodType) return json(schemaOf(output, 'output'));
  if (name !== 'audit.export') return json({ type: 'object' });
  return { 'application/x-ndjson': { schema: { type: 'string' } }, 'text/csv': { schema: { type: 'string' } } };
}

function pathsOf(routes: Route[]) {
  const paths: Record<string, JsonObject> = {};
  for (const route of routes) {
    const { name, path, method, summary } = route;
    const operation = {
      operationId: name.replace(/\.(\w)/g, (_, letter) => letter.toUpperCase()),
      summary,
      tags: [name.split('.')[0]],
      ...(name === 'openapi.document' && { security: [] }),
      ...requestOf(route),
      responses: {
        200: { description: summary, content: answerOf(route) },
        default: { $ref: '#/components/responses/Refused' },
      },
    };
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }
  return paths;
}

const fixedPart = {
  openapi: '3.1.0',
  info: { title: 'Countersign', version, description },
  security: [{ token: [] }],
  paths: pathsOf(restRoutes),
  components: {
    securitySchemes: { token: { type: 'http', scheme: 'bearer', description: "An agent's or a person's token" } },
    responses: { Refused: REFUSED },
    schemas: componentSchemas(),
  },
};

export const openapiDocument = (publicUrl: string): JsonObject => ({
  ...fixedPart,
  servers: [{ url: `${publicUrl}${REST_PREFIX}` }],
});
