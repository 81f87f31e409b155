import { classifierMessages, defaultRefusal, readClassification } from '@/lib/domain/contract';
import { type Message, mapText, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import { maskPersonalData } from '@/lib/domain/detectors';
import { parseJson } from '@/lib/domain/json';
import type { Classifier, Prohibited } from '@/lib/domain/prompt/sections/safety';
import { once } from '@/lib/domain/ratio/ratio';
import { askModel } from '../model/turn-models';
import { note, type Run, setQuestion } from '../run';
import type { Values } from '../turn/request';
import { entersHistory } from './provenance';

const byCustomer = (change: (text: string) => string) => (message: Message) =>
  message.role === 'user' ? mapText(message, change) : message;

type Mask = (text: string) => string;

/** What every prompt on the way asks for. Nothing if none does. */
function maskOf({ prompts }: Run): Mask | undefined {
  const kinds = prompts.flatMap(({ safety_constraints }) => safety_constraints?.mask ?? []);
  return kinds.length ? (text) => maskPersonalData(text, kinds) : undefined;
}

/** A value's name says what a number is, as the words before it do in a sentence. */
function maskValue(value: unknown, mask: Mask, name = ''): unknown {
  if (typeof value === 'string' || typeof value === 'number') {
    const masked = mask(`${name.replace(/[^\p{L}_]/gu, '')}: ${value}`).replace(/^[^:]*: /, '');
    return masked === String(value) ? value : masked;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask, name));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, maskValue(inner, mask, key)]));
}

/** Values as a model or the trace may have them. Schemas and conditions read the real ones. */
export function maskedValues(run: Run, values: Values): Values {
  const mask = maskOf(run);
  return mask ? (maskValue(values, mask) as Values) : values;
}

export const maskedText = (run: Run, text: string) => maskOf(run)?.(text) ?? text;

/** JSON stays JSON: a number that was masked becomes a string. */
function maskResult(text: string, mask: Mask) {
  const masked = mask(text);
  if (masked === text || typeof parseJson(text) !== 'object') return masked;
  return masked.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|[\d.-]*\*[\d*.]*/g, (token, quoted) => quoted ?? `"${token}"`);
}

/** Messages as a model, the history or the trace may have them. Only the bot's words and instructions stay whole. */
export function maskedMessages<M extends SourcedMessage>(run: Run, messages: M[]): M[] {
  const mask = maskOf(run);
  if (!mask) return messages;
  return messages.map((message) => {
    if (message.role === 'tool') return mapText(message, (text) => maskResult(text, mask));
    return message.role === 'user' || !entersHistory(message) ? mapText(message, mask) : message;
  });
}

/** Before any model sees the customer's words, and before they are stored. */
export function maskNumbers(run: Run) {
  if (!run.prompt.safety_constraints?.mask) return;
  const { trace } = run.turn;
  const [typed, news] = [trace.question, run.news];
  run.history = maskedMessages(run, run.history);
  run.news = maskedMessages(run, news);
  run.reference = maskedMessages(run, run.reference);
  trace.input &&= maskedValues(run, trace.input);
  setQuestion(run, maskedText(run, typed));
  const isSame = trace.question === typed && run.news.map(textOf).join() === news.map(textOf).join();
  note(run, 'personal_data', isSame ? 'pass' : 'change');
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];

/** A template may put any of the input before the model, so it is screened with the messages. */
function newWords({ news, turn: { trace } }: Run): string[] {
  const said = news.filter(({ role }) => role === 'user').map(textOf);
  return trace.input ? said.concat(textsIn(trace.input)) : said;
}

/** The preset reply, if the customer used a prohibited word. */
export function refuseWords(run: Run, { list, replyTo }: Prohibited): string | undefined {
  for (const text of newWords(run)) {
    const word = list.find(text)[0]?.word;
    if (!word) continue;
    note(run, 'prohibited_words', 'refuse', 'in_message', word);
    return replyTo(word) ?? defaultRefusal(text);
  }
  // A caller that keeps its own history sends a refused message again with every later turn.
  if (!run.conversation) run.history = run.history.map(byCustomer((text) => list.mask(text)));
}

/** The same for a message that the classifier refused, which shows by the reply that follows it. */
function dropRefused(run: Run, { reply }: Classifier) {
  const kept: Message[] = [];
  for (const message of run.history) {
    const asked = kept.at(-1);
    const isRefusal =
      message.role === 'assistant' && asked && textOf(message) === (reply ?? defaultRefusal(textOf(asked)));
    if (!isRefusal) kept.push(message);
    else while (kept.at(-1)?.role === 'user') kept.pop();
  }
  run.history = kept;
}

/** The preset reply, if the classifier refuses the message. */
export async function classify(run: Run, classifier: Classifier): Promise<string | undefined> {
  if (!run.conversation) dropRefused(run, classifier);
  const words = newWords(run).join('\n');
  if (!words) return;
  if (run.rendering) return void note(run, 'classifier', 'pass', 'needs_model');
  const verdict = readClassification(
    (await askModel(run, classifier.model, classifierMessages(classifier, words))) ?? '',
  );
  const refuses = verdict ? !verdict.safe : classifier.on_error === 'refuse';
  // Or a classifier that is down would turn every customer away and move no ratio.
  if (refuses && !verdict) run.turn.measures.error = once(true);
  const reason = verdict ? (verdict.safe ? undefined : 'unsafe') : 'no_verdict';
  note(run, 'classifier', refuses ? 'refuse' : 'pass', reason, verdict?.reason);
  return refuses ? (classifier.reply ?? defaultRefusal(run.turn.trace.question || words)) : undefined;
}
