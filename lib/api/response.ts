import { type IncomingMessage, type OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** For every response that sets none of its own: whatever text it holds, a browser may not run or frame it. */
export const SECURITY_HEADERS: [string, string][] = [
  ['x-content-type-options', 'nosniff'],
  ['content-security-policy', "default-src 'none'; frame-ancestors 'none'"],
];

const DEGRADED: [string, string][] = [
  ['x-reins-degraded', 'true'],
  ['x-reins-status', 'degraded'],
];

type Head = OutgoingHttpHeaders | [string, string][] | string | undefined;

/** The class of every response, so that whatever route writes it, it has the security headers and says how the replica is. */
export function createResponseClass(replica: { isDegraded(): boolean; isDraining(): boolean }) {
  return class extends ServerResponse<IncomingMessage> {
    override writeHead(status: number, ...rest: unknown[]) {
      // Or a busy caller would keep sending on a connection that is about to close.
      if (replica.isDraining()) this.shouldKeepAlive = false;
      const added = replica.isDegraded() ? [...SECURITY_HEADERS, ...DEGRADED] : SECURITY_HEADERS;
      const head = rest[0] as Head;
      // Node cannot join a list of pairs with headers that were set one by one.
      if (Array.isArray(head) && Array.isArray(head[0])) rest[0] = [...head, ...added];
      else for (const [name, value] of added) if (!this.hasHeader(name)) this.setHeader(name, value);
      return super.writeHead(status, ...(rest as []));
    }
  };
}
