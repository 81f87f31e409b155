import type { z } from 'zod';
import type { Actor, Permission } from '@/lib/domain/access/permissions';
import { strict } from '@/lib/domain/strict';
import type { Locale } from '@/lib/domain/wording';
import type { Services } from '@/lib/serving/platform/services';
import { withPaging } from './paging';

/** A person, and the credentials that their login stands for. */
export type SignedIn = { userId: string; credentials: string[] };

/** What any caller brings, signed in or not. */
export type PublicContext = Services & {
  /** The language in which to answer. */
  locale: Locale;
  headers: Headers;
  /** This install's address, as the caller sees it. */
  origin: string;
};

/** A member's call to one project. */
export type Context = PublicContext & { project: string; actor: Actor };

/** Outside any project, an operation is open to `anyone` or to anybody `signed-in`. */
export type Access = Permission | 'signed-in' | 'anyone';
type ContextFor<A extends Access> = A extends Permission
  ? Context
  : A extends 'signed-in'
    ? PublicContext & SignedIn
    : PublicContext;

export type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`;

export type Operation<
  R extends Route = Route,
  I extends z.ZodType = z.ZodType,
  O extends z.ZodType = z.ZodType,
  A extends Access = Access,
> = {
  kind: 'operation';
  /** Such as `releases.rollback`. */
  name: string;
  summary: string;
  /** Under `/api/v1/projects/{project}` when it needs a permission, else under `/api/v1`. */
  route: R;
  permission: A;
  /** Path, query and body together. A field that it does not name is refused, at any depth. A `z.file()` field makes the body multipart. */
  input: I;
  /** `z.file()` makes it a download. */
  output: O;
  /** 200 unless stated. */
  status?: 200 | 201 | 202 | ((output: z.input<O>) => 200 | 201 | 202);
  handler: (input: z.output<I>, context: ContextFor<A>) => Promise<z.input<O>> | z.input<O>;
};

/** Defined once: the REST route, the OpenAPI entry and the panel's typed client all come from this. */
export function operation<const R extends Route, I extends z.ZodType, O extends z.ZodType, A extends Access>(
  definition: Omit<Operation<R, I, O, A>, 'kind'>,
): Operation<R, I, O, A> {
  const paged = withPaging(definition);
  return { kind: 'operation', ...paged, input: strict(paged.input) };
}
