import { classifierMessages, defaultRefusal, readClassification } from '@/lib/domain/contract';
import { type Message, mapText, textOf } from '@/lib/domain/conversation/message';
import { maskPersonalData } from '@/lib/domain/detectors';
import type { Classifier, Prohibited } from '@/lib/domain/prompt/sections/safety';
import { once } from '@/lib/domain/ratio/ratio';
import { askModel } from '../call-model';
import type { Values } from '../request';
import { note, type Run, setQuestion } from '../run';

const byCustomer = (change: (text: string) => string) => (message: Message) =>
  message.role === 'user' ? mapText(message, change) : message;

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapTexts(inner, change)]));
}

/** The input as a model or the trace may have it. Schemas and conditions read the real values. */
export function maskedInput({ prompts }: Run, input: Values): Values {
  const kinds = prompts.flatMap(({ safety_constraints }) => safety_constraints?.mask ?? []);
  return kinds.length ? (mapTexts(input, (text) => maskPersonalData(text, kinds)) as Values) : input;
}

/** Before any model sees the customer's words, and before they are stored. */
export function maskNumbers(run: Run) {
  const kinds = run.prompt.safety_constraints?.mask;
  if (!kinds) return;
  const mask = (text: string) => maskPersonalData(text, kinds);
  const typed = run.turn.trace.question;
  run.history = run.history.map(byCustomer(mask));
  run.news = run.news.map(byCustomer(mask));
  run.reference = run.reference.map((message) => mapText(message, mask));
  run.turn.trace.input &&= maskedInput(run, run.turn.trace.input);
  setQuestion(run, mask(typed));
  note(run, 'personal_data', run.turn.trace.question === typed ? 'pass' : 'change');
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
