import type { Condition } from './condition';
import type { Template } from './template';

/** What the templates and conditions of one prompt refer to. */
export type References = {
  /** Each as its path, such as `['input', '城市']`. Worked out on demand, since serving never needs them. */
  variables: (() => string[][])[];
  /** Each condition's text, with the names that its paths start from. */
  conditions: Map<string, string[]>;
  /** The ids of the prompts that are included as fragments. */
  includes: Set<string>;
  /** Filled when a bundle is linked: how to render each fragment. */
  fragments: Map<string, Template[]>;
};

/** Finds the templates and conditions in a parsed prompt, and has its includes look in the result's `fragments`. */
export function gatherReferences(prompt: object): References {
  const found: References = { variables: [], conditions: new Map(), includes: new Set(), fragments: new Map() };
  function visit(value: unknown) {
    if (typeof value !== 'object' || !value) return;
    // What an author writes holds no functions, so nothing else passes for one of these.
    const { render, variables, includes, evaluate, source, paths } = value as Template & Condition;
    if (typeof render === 'function') {
      found.variables.push(variables);
      for (const include of includes) {
        found.includes.add(include.id);
        include.linked = found.fragments;
      }
    } else if (typeof evaluate === 'function') {
      found.variables.push(() => paths);
      found.conditions.set(source, [...new Set(paths.map(([root = '']) => root))]);
    } else if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)
      Object.values(value).forEach(visit);
  }
  visit(prompt);
  return found;
}
