import { z } from 'zod';
import type { Operation } from '@/lib/control/base/operation';

export const isProjectWide = ({ permission }: Operation) => permission !== 'anyone' && permission !== 'signed-in';

function takesFile(field: unknown): boolean {
  if (field instanceof z.ZodOptional) return takesFile(field.unwrap());
  return field instanceof z.ZodUnion ? field.options.some(takesFile) : field instanceof z.ZodFile;
}

/** Where an operation lives, and where its input travels. */
export function routeOf(operation: Operation) {
  const [method = '', tail] = operation.route.split(' ');
  const fields: z.ZodType[] = operation.input instanceof z.ZodObject ? Object.values(operation.input.shape) : [];
  const hasFile = fields.some(takesFile);
  return {
    method,
    path: `/api/v1${isProjectWide(operation) ? '/projects/{project}' : ''}${tail}`,
    inputFormat: method === 'GET' || method === 'DELETE' ? 'query' : hasFile ? 'multipart' : 'json',
  } as const;
}
export type InputFormat = ReturnType<typeof routeOf>['inputFormat'];
