// What Langfuse's SDKs need to know of a prompt, and Reins does not. The importer keeps it in tags.

/** The SDKs compile such a prompt to one string instead of messages. */
export const TEXT_TAG = 'langfuse:text';

/** The app fills in a list of messages by this name, such as its history, after so many of the prompt's own. */
export const placeholderTag = (after: number, name: string) => `langfuse:placeholder:${after}:${name}`;
const PLACEHOLDER_TAG = /^langfuse:placeholder:(\d+):(.+)$/;

export const isLangfuseTag = (tag: string) => tag === TEXT_TAG || PLACEHOLDER_TAG.test(tag);

export function withPlaceholders(messages: object[], tags: string[]) {
  const placed = [...messages];
  const placeholders = tags.flatMap((tag) => {
    const [, after, name] = PLACEHOLDER_TAG.exec(tag) ?? [];
    return name ? { after: Math.min(Number(after), messages.length), name } : [];
  });
  // From the last, so that the earlier positions still hold.
  for (const { after, name } of placeholders.sort((a, b) => a.after - b.after).reverse())
    placed.splice(after, 0, { type: 'placeholder', name });
  return placed;
}
