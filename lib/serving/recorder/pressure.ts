import type { Pressure } from '@/lib/adapters/outage/spool-queue';
import type { Trace } from '@/lib/domain/conversation/turn';

/** The larger a trace, the sooner it gives way. The last quarter of each limit is left for what must be counted. */
const GIVES_WAY = [
  { aboveBytes: 32_000, atShare: 0.5 },
  { aboveBytes: 4000, atShare: 0.75 },
];

/** Some seconds of a database's work. The canary and the charts wait behind it. */
const LONGEST_BACKLOG_BYTES = 64_000_000;

export const backlogPressure = (bytes: number): Pressure => ({
  share: bytes / LONGEST_BACKLOG_BYTES,
  cause: 'turns arrive faster than the database stores them',
});

/** Why this trace cannot be kept whole, if it cannot. `pressuresWith` gives the limits as they would be with it. */
export function whyShorten(trace: Trace, pressuresWith: (bytes: number) => Pressure[]): string | undefined {
  const bytes = Buffer.byteLength(JSON.stringify(trace));
  const rule = GIVES_WAY.find(({ aboveBytes }) => bytes > aboveBytes);
  return rule && pressuresWith(bytes).find(({ share }) => share >= rule.atShare)?.cause;
}
