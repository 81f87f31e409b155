import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Attempt, FinishedTurn } from '@/lib/domain/conversation/turn';
import { type AppTrace, OPENING_CHARACTERS, splitParameters } from '@/lib/domain/observed/app-call';
import { NO_SYSTEM_PROMPT } from '@/lib/domain/observed/ids';
import { type Pattern, patternOf, systemPromptOf } from '@/lib/domain/observed/pattern';
import type { ModelRequest, Models } from '@/lib/runtime/ports/models';
import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Groups, Ungrouped } from './groups';

/** The ports, with each passed-through turn given its group and its call's settings before it is recorded. */
export function withObservation(groups: Groups, { models, recorder }: { models: Models; recorder: Recorder }) {
  // A turn's list of attempts is the one object that both its model call and its record hold.
  const calls = new WeakMap<Attempt[], ModelRequest>();
  // Many apps send the very same text every time.
  const patterns = new LRUCache<string, Pattern>({
    max: 500,
    maxSize: 500_000,
    sizeCalculation: ({ tokens }) => tokens.length + 1,
  });

  function groupOf(project: string, text: string): Omit<Ungrouped, 'project'> {
    if (!text) return { prompt: NO_SYSTEM_PROMPT };
    const key = project + hash('sha1', text, 'base64');
    const pattern = patterns.get(key) ?? patternOf(text, project);
    patterns.set(key, pattern);
    const prompt = groups.find(project, pattern);
    return prompt ? { prompt } : { prompt: '', pattern };
  }

  function observed(turn: FinishedTurn): FinishedTurn {
    const text = systemPromptOf(turn.trace.messages);
    const { original, parameters = {} } = calls.get(turn.trace.attempts) ?? {};
    const opening = text.slice(0, OPENING_CHARACTERS).toWellFormed();
    // First in the trace, so that a list can read it without the rest.
    const trace: AppTrace = {
      app: { opening, api: original?.api ?? 'chat', ...splitParameters(parameters) },
      ...turn.trace,
    };
    return { ...turn, ...groupOf(turn.project, text), trace };
  }

  return {
    models: {
      ...models,
      call(request) {
        if (request.original && request.attempts) calls.set(request.attempts, request);
        return models.call(request);
      },
    } satisfies Models,
    recorder: {
      ...recorder,
      record: (turn) => recorder.record(turn.prompt ? turn : observed(turn)),
    } satisfies Recorder,
  };
}
