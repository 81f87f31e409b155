import { LRUCache } from 'lru-cache';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { type AppTrace, OPENING_CHARACTERS, splitParameters } from '@/lib/domain/observed/app-call';
import { NO_SYSTEM_PROMPT } from '@/lib/domain/observed/ids';
import { type Pattern, patternOf, systemPromptOf } from '@/lib/domain/observed/pattern';
import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Groups, Ungrouped } from './groups';

/** The recorder, with each passed-through turn given its group and its call's settings first. */
export function withObservation(groups: Groups, recorder: Recorder): Recorder {
  const sentences = new LRUCache<number, Pattern>({
    max: 50_000,
    maxSize: 2_000_000,
    sizeCalculation: ({ tokens, spans }) => tokens.length + spans.length + 1,
  });

  function groupOf(project: string, text: string): Omit<Ungrouped, 'project'> {
    if (!text) return { prompt: NO_SYSTEM_PROMPT };
    const pattern = patternOf(text, project, sentences);
    const prompt = groups.find(project, pattern);
    return prompt ? { prompt } : { prompt: '', pattern };
  }

  function observed({ appCall, ...turn }: FinishedTurn): FinishedTurn {
    const text = systemPromptOf(turn.trace.messages);
    const opening = text.slice(0, OPENING_CHARACTERS).toWellFormed();
    const app = appCall && { opening, api: appCall.api, ...splitParameters(appCall.parameters) };
    // First in the trace, so that a list can read it without the rest.
    const trace: AppTrace = { app, ...turn.trace };
    return Object.assign(turn, groupOf(turn.project, text), { trace });
  }

  return { ...recorder, record: (turn) => recorder.record(turn.appCall ? observed(turn) : turn) };
}
