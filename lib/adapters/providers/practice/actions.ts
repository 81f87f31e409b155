import { forcedFunction, functionsOf } from '../tool-calls';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';

const ASKS =
  /给我|发我|帮我|我要|我想|请(?!问)|麻烦|来一?[份个张]|能不能|能否|^转|\b(please|(send|give|get|email|show|transfer|connect) me|(can|could|may|would) (you|i)|i (want|need|would like)|i'd like)\b/i;
/** Declining a thing, or offering to take the other side's, is not asking for it. */
const DOES_NOT_ASK =
  /不要|不用|不想|不需要|别[发给]|无需|我(来|帮|给)[你您]|[你您]发.{0,12}过来|\b(don'?t|do not|no need|yours)\b/i;
const COMMON = new Set(
  `客户 顾客 用户 我们 给我 帮我 我要 我想 一份 一个 可以 需要 要求 时候 明确 customer user when asks ask want wants need
  please would could like send give have that this with your their them they from about receive what only`.split(/\s+/),
);

function termsOf(text: string): Set<string> {
  const latin = text.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  const pairs = [...text.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map((match) => asText(match[1]));
  return new Set([...latin, ...pairs].filter((term) => !COMMON.has(term)).map((term) => term.replace(/s$/, '')));
}

function guess(schema: JsonObject, question: string): unknown {
  const choices = asArray(schema.enum);
  if (choices.length) return choices.find((choice) => question.includes(String(choice))) ?? choices[0];
  if (schema.type === 'number' || schema.type === 'integer') return asCount(Number(/\d+/.exec(question)?.[0])) || 1;
  if (schema.type === 'boolean') return true;
  if (schema.type === 'array') return [];
  if (schema.type === 'object') return argumentsFor(schema, question);
  return /[A-Za-z]*\d[\w-]{2,}/.exec(question)?.[0] ?? question.slice(0, 200);
}

const argumentsFor = (schema: JsonObject, question: string): JsonObject =>
  Object.fromEntries(
    asArray(schema.required)
      .map(asText)
      .map((name) => [name, guess(asObject(asObject(schema.properties)[name]), question)]),
  );

/** The offered action that the customer asks for, in words that its name or description also uses. */
export function askedAction(question: string, parameters: JsonObject) {
  const { tool_choice: choice } = parameters;
  const forced = forcedFunction(parameters);
  const must = Boolean(forced) || choice === 'required';
  if (choice === 'none' || !(must || (ASKS.test(question) && !DOES_NOT_ASK.test(question)))) return undefined;
  const asked = termsOf(question);
  const [best] = functionsOf(parameters)
    .filter(({ name }) => !forced || name === forced)
    .map((tool) => ({
      tool,
      shared: [...termsOf(`${asText(tool.name)} ${asText(tool.description)}`)].filter((term) => asked.has(term)).length,
    }))
    .sort((a, b) => b.shared - a.shared);
  if (!best || !(must || best.shared)) return undefined;
  return {
    name: asText(best.tool.name),
    arguments: JSON.stringify(argumentsFor(asObject(best.tool.parameters), question)),
  };
}
