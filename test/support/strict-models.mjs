// Mocks of the model services that refuse what each service's docs or official SDK say that it refuses.
import { createHash } from 'node:crypto';
import { event, startMockProvider } from './mock-provider.mjs';

class Refusal extends Error {}
function refuseIf(condition, message) {
  if (condition) throw new Refusal(message);
}
function onlyFields(object, known, wording) {
  for (const name of Object.keys(object)) refuseIf(!known.split(' ').includes(name), wording(name));
}
const isForced = (choice) => choice === 'required' || typeof choice === 'object';
const whole = (body) => ({ chunks: [JSON.stringify(body)] });

/** Every model acts alike: it calls its first tool when told to, and otherwise answers, in JSON where that is asked. */
function intent({ lastText, afterTool, tool, everything }) {
  if (tool && !afterTool && /refund|Call the tool/.test(lastText.split('</operator_notes>').at(-1))) return { tool };
  return { text: /json/i.test(everything) ? '{"intent":"refund"}' : afterTool ? 'Done.' : 'Hello.' };
}

function chat(body) {
  const last = body.messages.at(-1);
  const { text, tool } = intent({
    lastText: JSON.stringify(last.content),
    afterTool: last.role === 'tool',
    tool: body.tool_choice !== 'none' && body.tools?.[0].function.name,
    everything: JSON.stringify([body.messages[0], body.response_format]),
  });
  return tool ? { reasoning: 'Hm.', toolCalls: [{ name: tool }] } : { text };
}

/** vLLM with Qwen 3.5's template, and Gemma's rule on turns. */
function vllm(body) {
  const { messages } = body;
  refuseIf(
    messages.slice(1).some(({ role }) => role === 'system'),
    'System message must be at the beginning.',
  );
  refuseIf(
    messages.some(({ role }) => role === 'developer'),
    'Unexpected message role.',
  );
  const spoken = messages.filter(({ role, tool_calls }) => !tool_calls && (role === 'user' || role === 'assistant'));
  refuseIf(
    spoken.some(({ role }, at) => (role === 'user') !== (at % 2 === 0)),
    'Conversation roles must alternate',
  );
  // Its grammar leaves no way to call a tool.
  return chat(body.response_format ? { ...body, tools: undefined } : body);
}

function deepseek(body) {
  const thinks = body.thinking?.type !== 'disabled';
  refuseIf(body.response_format?.type === 'json_schema', 'This response_format type is unavailable now');
  refuseIf(body.response_format && !/json/i.test(JSON.stringify(body.messages)), "Prompt must contain the word 'json'");
  refuseIf(thinks && isForced(body.tool_choice), 'Thinking mode does not support this tool_choice');
  refuseIf(
    thinks && body.tools && body.messages.some((one) => one.role === 'assistant' && one.reasoning_content == null),
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
  );
  return chat(body);
}

const unsupported = (name) => `Unsupported parameter: '${name}' is not supported with this model.`;

function responses(body) {
  const known =
    'model input tools tool_choice max_output_tokens reasoning text store include stream parallel_tool_calls';
  onlyFields(body, known, unsupported);
  refuseIf(body.store !== false, 'This mock keeps nothing.');
  refuseIf(
    body.tools?.some(({ name }) => !name),
    "Missing required parameter: 'tools[0].name'.",
  );
  refuseIf(body.reasoning?.effort === 'minimal', "Unsupported value: 'minimal' is not supported with this model.");
  const last = body.input.at(-1);
  const { text, tool } = intent({
    lastText: JSON.stringify(last.content ?? ''),
    afterTool: last.type === 'function_call_output',
    tool: body.tool_choice !== 'none' && body.tools?.[0].name,
    everything: JSON.stringify([body.input[0], body.text]),
  });
  const output = [
    { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
    tool
      ? { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: tool, arguments: '{}' }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] },
  ];
  const usage = { input_tokens: 20, output_tokens: 10, output_tokens_details: { reasoning_tokens: 4 } };
  const response = { object: 'response', status: 'completed', error: null, output, usage };
  if (!body.stream) return whole(response);
  const events = [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    ...[...(text ?? '')].map((delta) => ({ type: 'response.output_text.delta', delta })),
    ...output.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response },
  ];
  return { chunks: events.map((one) => `event: ${one.type}\n${event(one)}`) };
}

function openai(body) {
  if (body.path.endsWith('/responses')) return responses(body);
  refuseIf('max_tokens' in body, `${unsupported('max_tokens')} Use 'max_completion_tokens' instead.`);
  refuseIf(
    body.tools,
    `Function tools with reasoning_effort are not supported in /v1/chat/completions. To use function tools, use /v1/responses.`,
  );
  onlyFields(
    body,
    'model messages max_completion_tokens reasoning_effort response_format stream stream_options',
    unsupported,
  );
  return chat(body);
}

function checkClaudeSchema(schema) {
  for (const bound of ['minimum', 'maximum', 'minLength', 'maxLength', 'oneOf'])
    refuseIf(bound in schema, `output_config.format.schema: property '${bound}' is not supported`);
  refuseIf(
    schema.type === 'object' && schema.additionalProperties !== false,
    "output_config.format.schema: 'additionalProperties' must be explicitly set to false",
  );
  Object.values(schema.properties ?? {}).forEach(checkClaudeSchema);
}

const signatureAfter = ({ system, tools }, messages) =>
  createHash('sha256')
    .update(JSON.stringify([system, tools, messages], (key, value) => (key === 'cache_control' ? undefined : value)))
    .digest('hex');

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

const CLAUDE_FIELDS = {
  text: 'text citations',
  image: 'source',
  document: 'source title context citations',
  tool_use: 'id name input',
  tool_result: 'tool_use_id content is_error',
  thinking: 'thinking signature',
  redacted_thinking: 'data',
};
const noExtra = (name) => `${name}: Extra inputs are not permitted`;

function checkClaudeMessages(body) {
  let open = [];
  body.messages.forEach((message, at) => {
    onlyFields(message, 'role content', noExtra);
    const blocks = blocksOf(message.content);
    for (const block of blocks) {
      refuseIf(!CLAUDE_FIELDS[block.type], `Input tag '${block.type}' does not match any of the expected tags`);
      onlyFields(block, `type cache_control ${CLAUDE_FIELDS[block.type]}`, noExtra);
      refuseIf(block.text === '', 'text content blocks must be non-empty');
      refuseIf(
        /thinking/.test(block.type) &&
          (block.signature ?? block.data) !== signatureAfter(body, body.messages.slice(0, at)),
        'The block is bound to a different conversation.',
      );
    }
    const answered = blocks.slice(0, open.length).map((block) => block.tool_use_id);
    refuseIf(
      open.some((id) => !answered.includes(id)),
      '`tool_use` ids were found without `tool_result` blocks immediately after',
    );
    open = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  });
}

function claudeBlockEvents(block, index) {
  const { type, text, thinking, signature, input, citations } = block;
  const pieces = (kind, field, all) => (all.match(/.{1,3}/gs) ?? []).map((piece) => ({ type: kind, [field]: piece }));
  let [opening, deltas] = [block, []];
  if (input)
    [opening, deltas] = [{ ...block, input: {} }, pieces('input_json_delta', 'partial_json', JSON.stringify(input))];
  if (type === 'thinking') {
    opening = { type, thinking: '', signature: '' };
    deltas = [...pieces('thinking_delta', 'thinking', thinking), { type: 'signature_delta', signature }];
  }
  if (type === 'text') {
    opening = { type, text: '', citations: citations && [] };
    deltas = [
      ...(citations ?? []).map((citation) => ({ type: 'citations_delta', citation })),
      ...pieces('text_delta', 'text', text),
    ];
  }
  return [
    { type: 'content_block_start', index, content_block: opening },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** A mock's answer in Anthropic's shape, whole or as the events of a stream. */
export function claudeReply({ stream }, { content, usage = { input_tokens: 20, output_tokens: 10 }, ...ending }) {
  const head = { id: 'msg_1', type: 'message', role: 'assistant', model: 'claude' };
  const delta = { stop_reason: 'end_turn', stop_sequence: null, ...ending };
  if (!stream) return whole({ ...head, content, ...delta, usage });
  const events = [
    {
      type: 'message_start',
      message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...content.flatMap(claudeBlockEvents),
    { type: 'message_delta', delta, usage: { output_tokens: usage.output_tokens } },
    { type: 'message_stop' },
  ];
  return { chunks: events.map((one) => `event: ${one.type}\n${event(one)}`) };
}

/** A model with preserved thinking. */
function anthropic(body) {
  const counts = body.path.endsWith('/count_tokens');
  const known = 'model system messages thinking output_config tools tool_choice cache_control';
  refuseIf('temperature' in body, '`temperature` is deprecated for this model.');
  onlyFields(body, counts ? known : `${known} max_tokens stop_sequences stream metadata`, noExtra);
  refuseIf(!counts && !('max_tokens' in body), 'max_tokens: Field required');
  refuseIf(
    ['any', 'tool'].includes(body.tool_choice?.type),
    'tool_choice: type "tool" and "any" are not supported for this model.',
  );
  refuseIf(body.thinking?.type === 'enabled', '"thinking.type.enabled" is not supported for this model.');
  if (body.output_config?.format) checkClaudeSchema(body.output_config.format.schema);
  checkClaudeMessages(body);
  if (counts) return whole({ input_tokens: JSON.stringify(body).length });
  const last = blocksOf(body.messages.at(-1).content);
  const { text, tool } = intent({
    lastText: JSON.stringify(last),
    afterTool: last[0].type === 'tool_result',
    tool: body.tool_choice?.type !== 'none' && body.tools?.[0].name,
    everything: JSON.stringify([body.system, body.output_config?.format]),
  });
  const signature = signatureAfter(body, body.messages);
  const use = { type: 'tool_use', id: `toolu_${body.messages.length}`, name: tool, input: {} };
  return claudeReply(body, {
    content: [{ type: 'thinking', thinking: '', signature }, tool ? use : { type: 'text', text }],
    stop_reason: tool ? 'tool_use' : 'end_turn',
  });
}

/** A Gemini 4 model. */
function gemini(body) {
  onlyFields(body, 'systemInstruction contents tools toolConfig generationConfig', (name) => `Unknown name "${name}"`);
  const { thinkingBudget, thinkingLevel } = body.generationConfig.thinkingConfig ?? {};
  refuseIf(thinkingBudget !== undefined, 'Thinking budget is not supported for this model.');
  refuseIf(thinkingLevel === 'minimal', 'Thinking level MINIMAL is not supported for this model.');
  const parts = body.contents.flatMap(({ parts }) => parts);
  refuseIf(
    parts.some((part) => part.functionCall && !part.thoughtSignature),
    'Function call is missing a thought_signature',
  );
  const ids = (kind) => String(parts.flatMap((part) => (part[kind] ? [part[kind].id ?? kind] : [])));
  if (ids('functionCall') !== ids('functionResponse')) return whole({ candidates: [{ finishReason: 'STOP' }] });
  const last = body.contents.at(-1).parts;
  const { text, tool } = intent({
    lastText: JSON.stringify(last),
    afterTool: Boolean(last[0].functionResponse),
    tool: body.toolConfig?.functionCallingConfig.mode !== 'NONE' && body.tools?.[0].functionDeclarations[0].name,
    everything: JSON.stringify([body.systemInstruction, body.generationConfig]),
  });
  const part = tool
    ? { functionCall: { id: `id${parts.length}`, name: tool, args: {} }, thoughtSignature: 'sig' }
    : { text };
  return whole({ candidates: [{ content: { parts: [part] }, finishReason: 'STOP' }] });
}

/** Each kind's rules, and a current model of it. */
export const STRICT = {
  vllm: { answer: vllm, model: 'Qwen/Qwen3.5-27B' },
  deepseek: { answer: deepseek, model: 'deepseek-flash' },
  openai: { answer: openai, model: 'gpt-5.6' },
  anthropic: { answer: anthropic, model: 'claude-opus-5-5' },
  gemini: { answer: gemini, model: 'gemini-4-argon' },
};

/** A mock provider, whose `refusals` hold the reason for each 400. */
export async function startStrictModel(kind) {
  const mock = await startMockProvider();
  const refusals = [];
  mock.reply((body) => {
    try {
      return STRICT[kind].answer(body);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error.message);
      return { status: 400, error: error.message };
    }
  });
  return { ...mock, refusals };
}
