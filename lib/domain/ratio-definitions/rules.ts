import { extractJson, isJsonText, textValuesOf } from '../contract/json';
import { searchLists } from '../detectors/words/many-lists';
import { nestsDeeperThan, parseJson } from '../json';
import { compileCondition } from '../prompt/languages/condition';
import { type OwnMeasure, type Ratio, ratioOfOneTurn } from '../ratio/ratio';
import { appliesTo } from './catalog';
import { type RatioDefinition, type RatioSettings, READABLE } from './definition';

/** What a rule reads of a turn. `actions` passed their gates, or are the app's own tools. */
export type RuledTurn = {
  question: string;
  reply: string;
  replyBeforeGuards?: string;
  actions: string[];
  refused: string[];
  input?: Record<string, unknown>;
  facts?: Record<string, unknown>;
};

/** JSON that nests without end would overflow the stack, and its turn would never be recorded. */
function jsonOf(reply: string) {
  const json = parseJson(extractJson(reply));
  return nestsDeeperThan(json, 64) ? undefined : json;
}

const STRINGS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/** Where words are looked for. Of JSON that is its values: `{"refund": false}` does not say "refund". */
export function wordsOfReply(reply: string) {
  if (!isJsonText(reply)) return reply;
  // With a mark between them, so that no word runs from one value into the next.
  return textValuesOf(reply.replace(STRINGS, (string, colon) => (colon ? '"":' : string))).join(',');
}

/** The values of a condition on a reply. Few conditions ask for its JSON, which is dear to find. */
export function scopeOfReply({ question, reply, actions, input = {}, facts = {} }: RuledTurn, withJson = true) {
  return { reply, json: withJson ? jsonOf(reply) : undefined, actions, question, input, facts };
}

/** What a ratio is out of. `measured` is the turns that were judged or scored. */
export type RatioBase = 'replies' | 'turns' | 'measured';

const readsOf = ({ when, words, in: place = 'reply' }: RatioSettings) =>
  when
    ? compileCondition(when).paths.flatMap(([root = '']) => (READABLE.includes(root) ? root : []))
    : words
      ? [place]
      : [];

/** A turn that failed, or only called a tool, has no reply to be short or to lack a word. */
export function baseOf(settings: RatioSettings): RatioBase {
  if (settings.judge || settings.score) return 'measured';
  return !settings.event && readsOf(settings).every((name) => name === 'reply' || name === 'json')
    ? 'replies'
    : 'turns';
}

/** Of every turn, until feedback says that its event happened. */
const NO_EVENT: Ratio = ratioOfOneTurn(false);

export type Rules = {
  /** Whether any reads more than the question and the reply. */
  readsTrace: boolean;
  /** The turn's share of each of its prompt's ratios that is known when it ends. */
  measure(turn: RuledTurn, prompt: string): OwnMeasure[];
};

/** Compiles definitions for the runtime, the count of past turns, the preview and the sandbox alike. */
export function compileRules(definitions: RatioDefinition[]): Rules {
  const search = (place: RatioDefinition['in']) =>
    searchLists(
      new Map(
        definitions.flatMap(({ number, words, in: at = 'reply' }) => (words && at === place ? [[number, words]] : [])),
      ),
    );
  const [inReply, inQuestion] = [search('reply'), search('question')];
  const rules = definitions.flatMap((definition) => {
    const base = baseOf(definition);
    const condition = definition.when ? compileCondition(definition.when) : undefined;
    return base === 'measured' ? [] : { definition, condition, base };
  });
  const reads = new Set(definitions.flatMap(readsOf));

  function sideOf(turn: RuledTurn) {
    const scope = scopeOfReply(turn, reads.has('json'));
    let found: Set<number> | undefined;
    return ({ definition, condition }: (typeof rules)[number]) => {
      if (condition) return condition.holds(scope);
      found ??= new Set([...inReply(wordsOfReply(turn.reply)), ...inQuestion(turn.question)]);
      return found.has(definition.number);
    };
  }

  function measure(turn: RuledTurn, prompt: string) {
    const { reply, replyBeforeGuards: raw = reply, actions, refused } = turn;
    const after = sideOf(turn);
    const before =
      (raw !== reply || refused.length > 0) && sideOf({ ...turn, reply: raw, actions: [...actions, ...refused] });
    const measures: OwnMeasure[] = [];
    for (const rule of rules) {
      const { number, event } = rule.definition;
      if (!appliesTo(rule.definition, prompt)) continue;
      if (event) measures.push({ number, ratio: NO_EVENT });
      else if (reply || raw || rule.base === 'turns')
        measures.push({ number, ratio: ratioOfOneTurn(after(rule), before ? before(rule) : undefined) });
    }
    return measures;
  }
  return { readsTrace: ['actions', 'input', 'facts'].some((name) => reads.has(name)), measure };
}
