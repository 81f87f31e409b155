import { LRUCache } from 'lru-cache';
import type { Row } from '@/lib/domain/corpus/row';
import type { Template } from '@/lib/domain/prompt/languages';
import { DAY_MS } from '@/lib/domain/time';
import type { ShownRow } from '../weave/shown-rows';

export type ClockReading = { time: string; date: string; hour: number; weekday: string };

/** What turns keep for the next ones. Whoever makes the ports makes one. */
export class TurnCaches {
  /** By time zone. */
  readonly clocks = new Map<string, { format: Intl.DateTimeFormat; minute: number; reading: ClockReading }>();
  readonly emojiFreeRows = new WeakMap<Row, ShownRow & { changed: boolean }>();
  readonly emojiFreeTexts = new WeakMap<Template, string>();
  readonly summariesUnderWay = new Set<string>();
  /** The tool loops with numbered calls that wait for results, by all that has been said in them. */
  readonly waitingLoops = new LRUCache<string, { traceId: string; at: number }[]>({
    maxSize: 50_000,
    sizeCalculation: (loops) => loops.length + 1,
  });
  readonly lastGoodReplies = new LRUCache<string, string>({
    maxSize: 8_000_000,
    sizeCalculation: (text) => text.length + 100,
    ttl: DAY_MS,
  });
}
