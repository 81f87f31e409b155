import type { SourcedMessage } from '@/lib/domain/conversation/message';
import { isObject } from '@/lib/domain/json';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import type { TurnRequest, Values } from '@/lib/runtime/turn/request';
import type { Call } from '../call/call';
import { type Asked, readHeaders, turnRequestOf } from '../call/turn-request';
import { Body, LOGPROBS } from './body';

export const faultAt = (path: string, status: number, code: string, cause: Wording, fix?: Wording) =>
  new Problem(status, code, { cause, fix, errors: [{ path, message: cause }] });

const withoutUnset = (values: Values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null));

/** A strict provider refuses an empty list of tools, and their settings without one. So defaults are left out. */
function toolsOf({ tools, tool_choice: choice, parallel_tool_calls: parallel }: Body) {
  const limited = typeof choice === 'object' && choice?.type === 'allowed_tools' ? choice : undefined;
  const allowed = limited && new Set(limited.tools.map(({ name }) => name));
  const offered = (tools ?? [])
    .filter(({ name }) => allowed?.has(name) ?? true)
    .map(({ type, strict, ...tool }) => ({ type, function: withoutUnset({ ...tool, strict: strict || undefined }) }));
  const mode =
    typeof choice === 'object' && choice?.type === 'function'
      ? { type: 'function', function: { name: choice.name } }
      : (limited?.mode ?? choice);
  return {
    tools: offered.length ? offered : undefined,
    tool_choice: mode === 'auto' ? undefined : mode,
    parallel_tool_calls: parallel === false && offered.length ? false : undefined,
  };
}

function formatOf({ text }: Body) {
  if (text?.format?.type !== 'json_schema') return text?.format?.type === 'json_object' ? text.format : undefined;
  const { type, ...schema } = text.format;
  return { type, json_schema: withoutUnset(schema) };
}

function parametersOf(body: Body, isPassedThrough: boolean): Values {
  const logprobs = body.include?.includes(LOGPROBS);
  return {
    ...Object.fromEntries(Object.entries(body).filter(([name]) => !Object.hasOwn(Body.shape, name))),
    ...withoutUnset({
      ...toolsOf(body),
      temperature: body.temperature,
      top_p: body.top_p,
      max_tokens: body.max_output_tokens,
      response_format: formatOf(body),
      verbosity: body.text?.verbosity,
      reasoning_effort: body.reasoning?.effort,
      logprobs: logprobs || undefined,
      top_logprobs: (logprobs && body.top_logprobs) || undefined,
      service_tier: body.service_tier === 'auto' ? undefined : body.service_tier,
      safety_identifier: body.safety_identifier,
      user: isPassedThrough ? body.user : undefined,
    }),
  };
}

function variableOf([name, value]: [string, unknown]) {
  const type = isObject(value) && value.type;
  if (type !== 'input_image' && type !== 'input_file')
    return [name, type === 'input_text' ? (value as Values).text : value];
  const path = `prompt.variables.${name.slice(0, 100)}`;
  throw faultAt(path, 400, 'invalid_request', {
    en: `${path}: a variable cannot be an image or a file. Send it in input.`,
    zh: `${path}：变量不能是图片或文件，请放在 input 中发送。`,
  });
}

export const userOf = (call: Call, { user, safety_identifier }: Body) =>
  user ?? readHeaders(call)['x-user-id'] ?? safety_identifier;

/** The call in the terms of Chat Completions. `messages` are its instructions, its past and its input. */
export function requestOf(call: Call, body: Body, messages: SourcedMessage[], signal: TurnRequest['signal']) {
  const { services, key } = call;
  const { prompt, reasoning } = body;
  // Unlike `model`, this can mean nothing but a prompt, so neither a provider nor a default prompt stands in.
  if (prompt && !services.ports.bundles.has(key, prompt.id)) {
    const { status, code, details } = noSuchPrompt(prompt.id, key.environment);
    throw faultAt('prompt.id', status, code, details.cause, {
      en: 'Release it there. GET /v1/models lists the released prompts.',
      zh: '请先在该环境发布它。GET /v1/models 可列出已发布的提示词。',
    });
  }
  const variables = prompt?.variables && Object.fromEntries(Object.entries(prompt.variables).map(variableOf));
  const model = prompt?.id ?? body.model;
  const asked: Asked = {
    model,
    messages,
    parameters: parametersOf(body, Boolean(key.provider) && !services.ports.bundles.has(key, model ?? '')),
    user: userOf(call, body),
    reins: variables
      ? ({ ...body.reins, input: { ...body.reins?.input, ...variables } } as Asked['reins'])
      : body.reins,
    // No provider gets the body itself, whose ids only Reins can resolve. This is what chat has no words for.
    original: () => ({ api: 'responses', body: { reasoning } }),
  };
  return turnRequestOf(call, asked, signal);
}

/** The pipeline names the fields of Chat Completions. */
export function inOwnTerms(problem: Problem, { prompt, reins }: Body): Problem {
  const { status, code, details } = problem;
  const isAboutVariables = code === 'invalid_input' && prompt && !reins?.input;
  if (!isAboutVariables && code !== 'no_new_message') return problem;
  const [theirs, ours] = isAboutVariables ? ['reins.input', 'prompt.variables'] : ['messages', 'input'];
  const reword = ({ en, zh }: Wording) => ({ en: en.replace(theirs, ours), zh: zh.replace(theirs, ours) });
  const { cause, fix, errors = [{ path: theirs, message: cause }] } = details;
  return new Problem(status, code, {
    cause: reword(cause),
    fix: fix && reword(fix),
    errors: errors.map((fault) => ({ ...fault, path: fault.path?.replace(theirs, ours) })),
  });
}
