import { z } from 'zod';
import type { Operation } from '@/lib/control/base/operation';
import { ProblemBody } from './problem';
import { isProjectWide, routeOf } from './route';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

function describe(operation: Operation) {
  const { path, inputFormat } = routeOf(operation);
  const { properties = {}, required = [] } = jsonSchema(operation.input, 'input');
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map((match) => match[1] as string);
  const others = Object.entries(properties).filter(([name]) => !inPath.includes(name));
  const inQuery = inputFormat === 'query' ? others : [];
  const body = {
    type: 'object',
    properties: Object.fromEntries(others),
    required: required.filter((name) => !inPath.includes(name)),
    additionalProperties: false,
  };
  const replyType = operation.output instanceof z.ZodFile ? 'application/octet-stream' : 'application/json';

  return {
    operationId: operation.name,
    summary: operation.summary,
    tags: operation.name.split('.', 1),
    'x-permission': operation.permission,
    security:
      operation.permission === 'anyone'
        ? []
        : [{ session: [] }, ...(isProjectWide(operation) ? [{ deployKey: [] }] : [])],
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: properties[name] ?? { type: 'string' } })),
      ...inQuery.map(([name, schema]) => ({ name, in: 'query', required: required.includes(name), schema })),
    ],
    requestBody:
      inputFormat === 'query'
        ? undefined
        : {
            required: body.required.length > 0,
            content: { [inputFormat === 'json' ? 'application/json' : 'multipart/form-data']: { schema: body } },
          },
    responses: {
      [typeof operation.status === 'function' ? '2XX' : (operation.status ?? 200)]: {
        description: 'Done',
        content: { [replyType]: { schema: jsonSchema(operation.output, 'output') } },
      },
      default: {
        description: 'A problem',
        content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
      },
    },
  };
}

export function openApi(operations: Operation[]) {
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    const { path, method } = routeOf(operation);
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Reins',
      version: '1',
      description: 'A field or query parameter that an operation does not name is refused with 422 `invalid_request`.',
    },
    paths,
    components: {
      schemas: { Problem: jsonSchema(ProblemBody, 'output') },
      securitySchemes: {
        deployKey: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'next-auth.session-token' },
      },
    },
  };
}
