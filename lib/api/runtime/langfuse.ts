import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape as decodePath } from 'node:querystring';
import { z } from 'zod';
import { releaseOfRevision, revisionOfRelease } from '@/lib/control/core/releases/revisions';
import { parseRequest, worded } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { isLangfuseTag, TEXT_TAG, withPlaceholders } from '@/lib/domain/prompt/langfuse-tags';
import { mustacheMessages } from '@/lib/domain/prompt/mustache';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { parametersOf } from '@/lib/runtime/model/call';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import { loadBundle } from '@/lib/serving/bundles/load';
import type { Services } from '@/lib/serving/platform/services';
import { asProblem } from '../unexpected';
import { type Call, sendJson } from './call/call';
import { errorBody } from './call/errors';

export const LANGFUSE_PATHS = '/api/public/';

const Query = z
  .object({ version: z.coerce.number().pipe(z.int32()).optional(), label: z.string().optional() })
  .refine(
    ({ version, label }) => version === undefined || label === undefined,
    worded({ en: 'Give a version or a label, not both.', zh: 'version 和 label 只能提供一个。' }),
  );

const noSuchRoute = () =>
  new Problem(404, 'unknown_url', {
    cause: {
      en: "Of Langfuse's API, Reins serves only GET /api/public/v2/prompts/{name} and GET /api/public/projects.",
      zh: '在 Langfuse 的接口中，Reins 只提供 GET /api/public/v2/prompts/{name} 和 GET /api/public/projects。',
    },
  });

const otherEnvironment = (label: string, environment: string) =>
  new Problem(404, 'label_not_found', {
    cause: {
      en: `A label names an environment, and this key reads ${environment}, not "${label}".`,
      zh: `标签对应环境，而此密钥只能读取 ${environment}，不能读取“${label}”。`,
    },
    fix: {
      en: `Pass the label "${environment}", or use a key of the other environment.`,
      zh: `请传入标签“${environment}”，或改用对应环境的密钥。`,
    },
  });

const noSuchVersion = (prompt: string, version: number, environment: string) =>
  new Problem(404, 'version_not_found', {
    cause: {
      en: `Revision ${version} of "${prompt}" was never live in ${environment}, or has been rolled back, withdrawn or vetoed.`,
      zh: `“${prompt}”的修订 ${version} 从未在 ${environment} 环境上线，或已被回滚、撤回或否决。`,
    },
  });

/** Basic `publicKey:secretKey`, of which the secret is a runtime key. */
function secretOf({ headers }: IncomingMessage) {
  const pair = Buffer.from(headers.authorization?.match(/^basic\s+(.+)/i)?.[1] ?? '', 'base64').toString();
  return pair.slice(pair.lastIndexOf(':') + 1);
}

async function find(services: Services, key: Call['key'], prompt: string, query: z.infer<typeof Query>) {
  const { project, environment } = key;
  const { version, label = 'production' } = query;
  if (!services.ports.bundles.has(key, prompt)) throw noSuchPrompt(prompt, environment);
  if (version === undefined) {
    if (label !== environment) throw otherEnvironment(label, environment);
    const { bundle, release } = await services.ports.bundles.assign(key, prompt, {});
    return { bundle, version: await revisionOfRelease(services.db, project, release), labels: [environment] };
  }
  const release = await releaseOfRevision(services.db, { project, environment, prompt }, version);
  if (!release) throw noSuchVersion(prompt, version, environment);
  const labels = release.state === 'live' ? [environment] : [];
  return { bundle: await loadBundle(services, project, release.bundle), version, labels };
}

/** What the Python SDK's `auth_check` asks for. */
const projectsOf = ({ project }: Call['key']) => ({
  data: [{ id: project, name: project, organization: { id: 'reins', name: 'Reins' }, metadata: {} }],
});

async function read(services: Services, request: IncomingMessage) {
  const key = services.keyring.check(secretOf(request), 'runtime');
  if (request.method === 'GET' && request.url === '/api/public/projects') return projectsOf(key);
  const [, name, search] = request.url?.match(/^\/api\/public\/v2\/prompts\/([^?]+)(?:\?(.*))?/) ?? [];
  if (request.method !== 'GET' || !name) throw noSuchRoute();
  const query = parseRequest(Query, Object.fromEntries(new URLSearchParams(search)), 400);
  const { bundle, version, labels } = await find(services, key, decodePath(name), query);
  const { id, tags, model } = bundle.prompt;
  const messages = mustacheMessages(bundle.prompt);
  const isText = tags.includes(TEXT_TAG);
  return {
    name: id,
    version,
    type: isText ? 'text' : 'chat',
    prompt: isText ? messages.map(({ content }) => content).join('\n\n') : withPlaceholders(messages, tags),
    config: { model: splitModelName(model.use).model, ...parametersOf({}, model) },
    labels,
    tags: tags.filter((tag) => !isLangfuseTag(tag)),
    bundle: bundle.fingerprint,
  };
}

/** Langfuse's prompt fetch, so that its SDKs read from Reins unchanged. Errors have Langfuse's shape too. */
export async function getLangfusePrompt(services: Services, request: IncomingMessage, response: ServerResponse) {
  try {
    const body = JSON.stringify(await read(services, request));
    sendJson(response, 200, [['cache-control', 'private, no-cache']], body);
  } catch (error) {
    const problem = asProblem(error, services.log);
    const { message, code } = errorBody(problem, request).error;
    sendJson(response, problem.status, [], JSON.stringify({ message, error: code }));
  }
}
