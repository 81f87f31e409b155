import type { ChatMessage } from '@/lib/domain/conversation/message';
import { stripEmoji } from '@/lib/domain/detectors';
import type { Template } from '@/lib/domain/prompt/languages';
import { withinBudget } from '../guards/budget';
import { questionIn, type TurnScope, withQuestion } from '../turn/dialogue';
import { isWhitespace } from '../weave/layout';
import type { RenderIo } from './assign';
import type { CheckedInput } from './check-input';

/** The prompt's own messages. */
export type RenderedPrompt = Readonly<{
  instructions: ChatMessage[];
  /** Those from the first that is no instruction on. */
  scripted: ChatMessage[];
  /** With no words from the customer, a user message of the prompt's own is its question. */
  scope: TurnScope;
  /** Renders a further instruction, under the same budget. */
  render(template: Template): string;
}>;

/** Some providers refuse an empty message. Where all are empty they stay, or there might be nothing to send. */
function withoutBlanks<Own extends { content: string }>(own: Own[]): Own[] {
  const kept = own.filter(({ content }) => !isWhitespace(content));
  return kept.length ? kept : own;
}

/** Renders the prompt's templates under one budget. Instructions lose their emoji where the conversation has none. */
export function renderPrompt({ ports, log }: RenderIo, input: CheckedInput): RenderedPrompt {
  const { prompt, mask, emojiFree } = input;
  let { scope } = input;
  let metered: TurnScope | undefined;
  function render(template: Template, isInstruction = true): string {
    if (!template.isStatic) metered ??= withinBudget(prompt, scope, mask, log);
    if (!emojiFree || !isInstruction) return template.render(metered ?? scope);
    let text = ports.caches.emojiFreeTexts.get(template);
    if (text !== undefined) return text;
    text = stripEmoji(template.render(metered ?? scope));
    if (template.isStatic) ports.caches.emojiFreeTexts.set(template, text);
    return text;
  }

  const instructions = withoutBlanks(
    prompt.messages.map(({ role, content }) => ({ role, content: render(content, role !== 'user') })),
  );
  const firstSpoken = instructions.findIndex(({ role }) => role !== 'system');
  const scripted = firstSpoken < 0 ? [] : instructions.splice(firstSpoken);
  if (!scope.question) {
    scope = withQuestion(scope, questionIn(scripted));
    log.report('question', scope.question);
  }
  return { instructions, scripted, scope, render };
}
