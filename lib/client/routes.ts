import type { z } from 'zod';
import type { AnyOperation } from '@/lib/control/registry';

type Operations = { [Operation in AnyOperation as Operation['route']]: Operation };

export type ApiRoute = keyof Operations;
export type ReadRoute = Extract<ApiRoute, `GET ${string}`>;
export type Input<R extends ApiRoute> = z.input<Operations[R]['input']>;
export type Output<R extends ApiRoute> = z.output<Operations[R]['output']>;
export type Item<R extends ApiRoute> = Output<R> extends { items: (infer Listed)[] } ? Listed : never;

const OUTSIDE_PROJECTS = /^\/(me|setup|invites|projects|demo|prompt-schema)(\/|$)/;

function bodyOf(fields: Map<string, unknown>): Blob | FormData {
  if (![...fields.values()].flat().some((value) => value instanceof Blob))
    return new Blob([JSON.stringify(Object.fromEntries(fields))], { type: 'application/json' });
  const form = new FormData();
  for (const [name, values] of fields)
    for (const value of [values].flat()) form.append(name, value instanceof Blob ? value : String(value));
  return form;
}

/** Where a call goes, and what it carries. */
export function buildApiRequest(route: string, input: object, project: string) {
  const [method = '', template = ''] = route.split(' ');
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = template.replace(/\{(\w+)\}/g, (_, name) => {
    const value = fields.get(name);
    fields.delete(name);
    return encodeURIComponent(value);
  });
  const url = `/api/v1${OUTSIDE_PROJECTS.test(template) ? '' : `/projects/${encodeURIComponent(project)}`}${path}`;
  if (method !== 'GET' && method !== 'DELETE') return { method, url, body: bodyOf(fields) };
  const query = new URLSearchParams([...fields].filter(([, value]) => value !== null)).toString();
  return { method, url: query ? `${url}?${query}` : url };
}
