import type { Variable } from '@/lib/domain/prompt/variables';

/** What was typed into each field, by `keyOf` its variable. */
export type TypedVariables = Record<string, string>;

export const variableKey = ({ scope, name }: Variable) => `${scope}.${name}`;

function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function valueOfField({ type, options }: Variable, text: string): unknown {
  if (options) return options.find((option) => String(option) === text);
  if (type === 'string') return text;
  const value = asJson(text);
  if (type === 'array' && !Array.isArray(value)) return text.split(/[,，、\n]/).map((item) => item.trim());
  // Where no type is declared, "19.90" and a long order number stay as typed.
  return !type && typeof value !== 'object' && String(value) !== text ? text : value;
}

/** The `input` and `facts` that a caller would send. An empty field sends nothing. */
export function variableValues(variables: Variable[], typed: TypedVariables) {
  const inScope = (scope: Variable['scope']) =>
    Object.fromEntries(
      variables.flatMap((variable) => {
        const text = typed[variableKey(variable)];
        return variable.scope === scope && text ? [[variable.name, valueOfField(variable, text)]] : [];
      }),
    );
  return { input: inScope('input'), facts: inScope('facts'), emoji: typed.emoji ? typed.emoji === 'true' : undefined };
}
