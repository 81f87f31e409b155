import { type CompiledPrompt, compileDocument } from '../prompt/compile';
import type { Prompt } from '../prompt/schema';

/** A bundle's prompts by id, with each `{% include %}` bound to the system messages of the version beside it. */
export function link(versions: CompiledPrompt[]): Map<string, Prompt> {
  // One version may sit in many bundles with different fragments, so a prompt that includes any gets its own copy.
  const linked = versions.map((version) =>
    version.references.includes.size ? compileDocument(version.document) : version,
  );
  const prompts = new Map(linked.map(({ prompt }) => [prompt.id, prompt]));
  for (const { references } of linked) {
    for (const id of references.includes) {
      const messages = prompts.get(id)?.messages.filter(({ role }) => role === 'system');
      if (messages)
        references.fragments.set(
          id,
          messages.map(({ content }) => content),
        );
    }
  }
  return prompts;
}
