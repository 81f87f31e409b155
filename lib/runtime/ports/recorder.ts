import type { FinishedTurn } from '@/lib/domain/conversation/turn';

export interface Recorder {
  /** Returns at once. The turn is written behind. */
  record(turn: FinishedTurn): void;
  /** Writes what is waiting, for a reader that wants the very latest. */
  flush?(): Promise<void>;
}
