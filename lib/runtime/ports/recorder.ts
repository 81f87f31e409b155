import type { Turn } from '@/lib/domain/conversation/turn';

export interface Recorder {
  /** Returns at once. The turn is written behind. */
  record(turn: Turn): void;
}
