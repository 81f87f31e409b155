export type AppChange = {
  api: 'chat' | 'responses' | 'messages';
  prompt: string;
  /** The app's name for the model that it calls today. */
  model: string;
  variables: string[];
  /** The other fields that it goes on sending. */
  keeps: string[];
};

export const LANGUAGES = ['Node.js', 'Python'] as const;
export type Language = (typeof LANGUAGES)[number];

/** The comments, in the reader's language. */
type Remarks = { eachAString: string; untyped: string };

const METHODS = { chat: 'chat.completions.create', responses: 'responses.create', messages: 'messages.create' };

const quoted = JSON.stringify;
const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** Each field as its name and its value. Those that need no change are there too, or a paste would lose them. */
function fieldsOf({ api, keeps }: AppChange, system: string | undefined, isNode: boolean) {
  const spread = isNode ? '...' : '*';
  const message = isNode ? `{ role: "system", content: ${system} }` : `{"role": "system", "content": ${system}}`;
  const own: Record<AppChange['api'], (string[] | undefined | '')[]> = {
    chat: [['messages', system ? `[${message}, ${spread}messages]` : 'messages']],
    responses: [system && ['instructions', system], ['input', 'messages']],
    // Anthropic's clients require it.
    messages: [
      ['max_tokens', isNode ? 'maxTokens' : 'max_tokens'],
      system && ['system', system],
      ['messages', 'messages'],
    ],
  };
  const others = keeps.filter((name) => /^[a-z_]\w*$/i.test(name) && (api !== 'messages' || name !== 'max_tokens'));
  return [
    ...own[api].filter((field) => Array.isArray(field)),
    ...others.map((name) => [name, isNode ? camel(name) : name]),
  ];
}

function callOf(change: AppChange, language: Language, t: Remarks, isAdopted: boolean): string {
  const { api, prompt, model, variables } = change;
  const isNode = language === 'Node.js';
  const fields = fieldsOf(change, isAdopted ? undefined : isNode ? 'systemPrompt' : 'system_prompt', isNode);
  const all = [['model', quoted(isAdopted ? prompt : model)], ...fields];
  const hasInput = isAdopted && variables.length > 0;
  if (isNode) {
    const input = variables.map((name) => (name === camel(name) ? name : `${name}: ${camel(name)}`)).join(', ');
    const lines = all.map(([name, value]) => (name === value ? `${name},` : `${name}: ${value},`));
    if (hasInput)
      lines.push(`// @ts-expect-error: ${t.untyped}`, `reins: { input: { ${input} } }, // ${t.eachAString}`);
    return [`const reply = await client.${METHODS[api]}({`, ...lines.map((line) => `  ${line}`), '});'].join('\n');
  }
  const input = variables.map((name) => `${quoted(name)}: str(${name})`).join(', ');
  const lines = all.map(([name, value]) => `${name}=${value},`);
  if (hasInput) lines.push(`extra_body={"reins": {"input": {${input}}}},`);
  return [`reply = client.${METHODS[api]}(`, ...lines.map((line) => `    ${line}`), ')'].join('\n');
}

/** The app's call as it is now, and as it will be, with its protocol's official client. */
export const changeOf = (change: AppChange, language: Language, t: Remarks) => ({
  before: callOf(change, language, t, false),
  after: callOf(change, language, t, true),
});
