import type { ApiRoute, ReadRoute } from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions } from '../command';
import { usageError } from '../failure';
import { OUT_OPTION, writeOutput } from '../files';
import { isJsonReply, parseReply } from '../http';
import { type ApiOperation, describeType, fetchOperations, parseFieldArguments } from '../operations';
import { connectToServer, createApiClient, resolveServer } from '../server';
import { signIn } from '../sign-in';
import { isJsonOnly, print, printJson, printTable } from '../terminal';

type Options = ServerOptions & { email?: string; describe?: true; all?: true; field?: string; out?: string };

function describe(operation: ApiOperation) {
  const { name, summary, route, permission, fields } = operation;
  print(`${name}: ${summary}`, 'bold');
  print(`${route} (${permission})`, 'dim');
  const rows = fields.map((field) => [
    `${field.name}${field.required ? ' *' : ''}`,
    describeType(field.schema),
    field.schema.description ?? '',
  ]);
  if (rows.length)
    printTable([{ en: 'Field (* required)', zh: '字段（* 为必填）' }, { en: 'Type', zh: '类型' }, ''], rows);
  return operation;
}

async function list(operations: ApiOperation[], word = '') {
  const found = operations.filter(({ name }) => name.toLowerCase().includes(word.toLowerCase()));
  if (found.length && !word.includes('.')) {
    printTable(
      [{ en: 'Operation', zh: '操作' }, ''],
      found.map(({ name, summary }) => [name, summary]),
    );
    return { items: found };
  }
  const hint = (await import('@/lib/domain/suggest')).didYouMean(
    word,
    operations.map(({ name }) => name),
  );
  throw usageError(
    { en: `There is no operation "${word}".${hint?.en ?? ''}`, zh: `没有操作“${word}”。${hint?.zh ?? ''}` },
    { en: '"reins api" lists them all.', zh: '运行“reins api”查看全部操作。' },
  );
}

function needsPerson(error: unknown): never {
  if (!(error instanceof Problem && ['people_only', 'not_signed_in'].includes(error.code))) throw error;
  const fix = { en: 'Add --email to make this call as yourself.', zh: '请加上 --email，以本人身份调用。' };
  throw new Problem(error.status, error.code, { ...error.details, fix });
}

function fieldOf(result: unknown, field: string) {
  let value = result;
  for (const name of field.split('.')) {
    const inner = Object(value ?? {});
    if (!Object.hasOwn(inner, name)) {
      const names = Object.keys(inner).slice(0, 40).join(', ');
      throw usageError({
        en: `The call was made, but its result has no "${field}". It has: ${names}.`,
        zh: `调用已完成，但结果中没有“${field}”。现有字段：${names}。`,
      });
    }
    value = inner[name];
  }
  return value;
}

function answer(result: unknown, { field, out }: Options) {
  const value = field ? fieldOf(result, field) : result;
  const isText = typeof value === 'string' && !isJsonOnly;
  return out || isText ? writeOutput(`${isText ? value : JSON.stringify(value, null, 2)}\n`, out) : printJson(value);
}

export const apiCommand: CliCommand<Options> = {
  usage: 'api [operation] [fields...]',
  summary: { en: 'Call any operation of the control API, or list them', zh: '调用管理接口的任意操作，或列出所有操作' },
  options: {
    '--describe': { en: "Show the operation's fields, and call nothing", zh: '只显示操作的字段，不调用' },
    '--all': { en: 'Fetch every page of a list', zh: '获取列表的所有分页' },
    '--field <path>': {
      en: 'Print only this field, as plain text: key, or items.0.id',
      zh: '只以纯文本输出此字段，如 key 或 items.0.id',
    },
    '--email <email>': {
      en: 'Call as yourself, for what no key may do. Asks for the password.',
      zh: '以本人身份调用密钥无权执行的操作，需要输入密码',
    },
    ...OUT_OPTION,
    ...SERVER_OPTIONS,
  },
  examples: [
    'reins api releases                                  # the operations with this word',
    'reins api releases.percent id=<release> percent=20',
    'reins api prompts.check source@prompts/support.yaml # a field from a file',
    'reins api keys.create name=app scope=runtime environment=staging --email lin@example.com --field key',
    `reins api environments.change id=staging policy:='{"quality":"block"}' --email lin@example.com`,
  ],
  async run([name, ...pairs], options) {
    const { url, project } = resolveServer(options);
    const operations = await fetchOperations(url);
    const operation = operations.find((each) => each.name === name);
    if (!operation) return list(operations, name);
    if (options.describe) return describe(operation);

    const input = parseFieldArguments(operation, pairs) as never;
    const client = options.email
      ? await signIn(url, project, options.email)
      : operation.permission === 'anyone'
        ? createApiClient(url, project, {})
        : connectToServer(options);
    if (options.all && operation.route.startsWith('GET') && operation.fields.some((field) => field.name === 'cursor'))
      return answer(
        { items: await client.list(operation.route as ReadRoute, input).catch(needsPerson), next: null },
        options,
      );
    const reply = await client.fetchFile(operation.route as ApiRoute, input).catch(needsPerson);
    return isJsonReply(reply) && !reply.headers['content-disposition']
      ? answer(parseReply(reply), options)
      : writeOutput(reply.bytes, options.out);
  },
};
