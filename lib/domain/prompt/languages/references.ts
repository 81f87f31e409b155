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

const none = (): References => ({ variables: [], conditions: new Map(), includes: new Set(), fragments: new Map() });
let current: References | undefined;

export const currentReferences = (): References => current ?? none();

/** Zod hands a transform no context of ours. Parsing is synchronous, so one variable can stand in for it. */
export function gatherReferences<Result>(parse: () => Result): [Result, References] {
  const references = none();
  current = references;
  try {
    return [parse(), references];
  } finally {
    current = undefined;
  }
}
