/** The caller's span, from a W3C `traceparent` header. */
export type TraceParent = { traceId: string; spanId: string; traceFlags: number };

const HEADER = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-[^,]*)?$/;

/** Nothing for an invalid header, which the standard says to ignore. Only a later version may add fields. */
export function parseTraceparent(header: string | undefined): TraceParent | undefined {
  if (!header) return;
  const [, version, traceId, spanId, flags, more] = HEADER.exec(header) ?? [];
  if (!traceId || !spanId || (version === '00' && more)) return;
  return { traceId, spanId, traceFlags: Number(`0x${flags}`) };
}
