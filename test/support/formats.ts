import { readUpload } from '@/lib/adapters/transfer/read-upload';
import { unpack } from '@/lib/adapters/transfer/reading/upload';
import { compilePrompt } from '@/lib/domain/prompt/compile';

const bytesOf = (content) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 2));

/** Reads files given as `{path: text, bytes or JSON}`, for a project whose one provider is openai. */
export function read(files, format?) {
  const uploaded = Object.entries(files).map(([path, content]) => ({ path, bytes: bytesOf(content) }));
  const found = readUpload(unpack(uploaded), { model: 'practice/nearest', providers: ['openai', 'practice'] }, format);

  function compiled(id = found.prompts.at(-1)?.id) {
    const prompt = found.prompts.find((one) => one.id === id);
    if (!prompt) throw new Error(`No prompt "${id}": ${JSON.stringify(found.notes)}`);
    const version = compilePrompt(prompt.revisions.at(-1).source);
    for (const name of version.references.includes)
      version.references.fragments.set(
        name,
        compiled(name).prompt.messages.map(({ content }) => content),
      );
    return version;
  }

  return {
    ...found,
    ids: found.prompts.map(({ id }) => id),
    /** Each note as `kind file:line message`. */
    said: found.notes.map(({ kind, file, line, message }) => `${kind} ${file}:${line ?? ''} ${message.en}`),
    document: (id?) => compiled(id).document,
    /** The messages as `[role, text]`. */
    render(input = {}, id?) {
      const { messages, input_schema } = compiled(id).prompt;
      const scope = { input: { ...input_schema?.defaults, ...input } };
      return messages.map(({ role, content }) => [role, content.render(scope)]);
    },
  };
}
