import { Problem } from '@/lib/domain/problem';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions, wholeNumber } from '../command';
import { exitWith } from '../failure';
import { type Client, connectToServer, keyFromEnvironment, resolveServer } from '../server';
import { createKey, signIn } from '../sign-in';
import { print, printWarning } from '../terminal';

type Options = ServerOptions & {
  email?: string;
  concurrency?: string;
  limit?: string;
  input?: string;
  output?: string;
  asCustomers?: boolean;
};

/** The runtime key that asks, and whoever may read the ratios. */
type Access = { url: string; key: string; reader?: { client: Client; environment: string }; end?(): Promise<unknown> };

async function accessOf(options: Options): Promise<Access> {
  const { url, project, logins } = resolveServer(options);
  if (options.email) {
    const client = await signIn(url, project, options.email);
    const environment = options.env ?? 'staging';
    const { id, key } = await createKey(client, 'CLI replay', 'runtime', environment, 1);
    return { url, key, reader: { client, environment }, end: () => client.call('DELETE /keys/{id}', { id }) };
  }
  const key = keyFromEnvironment('runtime', options, url);
  if (!key)
    throw new Problem(401, 'no_runtime_key', {
      cause: {
        en: 'A replay calls the runtime, which takes a runtime key.',
        zh: '重放需要调用运行时，因此需要运行密钥。',
      },
      fix: {
        en: 'Set REINS_URL and REINS_RUNTIME_KEY, or add --email to use one for this run alone.',
        zh: '请设置 REINS_URL 和 REINS_RUNTIME_KEY，或加上 --email 临时创建一个。',
      },
    });
  const client = logins.length || keyFromEnvironment('deploy', options, url) ? connectToServer(options) : undefined;
  return { url, key, reader: client && { client, environment: await client.environment() } };
}

export const replayCommand: CliCommand<Options> = {
  usage: 'replay <prompt> <file>',
  summary: {
    en: 'Send a file of queries or dialogues through the runtime, and show the ratios of each arm',
    zh: '把文件中的问题或对话发给运行时，并分别显示线上和灰度的比率',
  },
  options: {
    '--email <email>': {
      en: 'Make a runtime key for this run, in place of REINS_RUNTIME_KEY',
      zh: '为本次运行临时创建运行密钥，代替 REINS_RUNTIME_KEY',
    },
    '--concurrency <count>': { en: 'How many customers at once; by default 8', zh: '同时进行的客户数，默认 8' },
    '--limit <count>': { en: 'Only the first queries or dialogues', zh: '只发送开头的若干个问题或对话' },
    '--input <heading>': { en: 'The column of the queries', zh: '问题所在的列' },
    '--output <heading>': {
      en: 'The column of the expected replies; "-" for none',
      zh: '期望回复所在的列，“-”表示没有',
    },
    '--as-customers': {
      en: 'Let actions run, and a canary count these turns',
      zh: '当作真实客户：执行动作，并计入灰度的判定',
    },
    ...SERVER_OPTIONS,
  },
  examples: [
    'reins replay support queries.csv --email lin@example.com',
    'reins replay support dialogues.jsonl --limit 100 --json',
  ],
  async run([prompt = '', file = ''], options) {
    const [{ readDialogues }, { replayDialogues }, { summarizeArms, printArms, ratiosOfReplay, watchRatios }] =
      await Promise.all([import('../replay/dialogues'), import('../replay/run'), import('../replay/arms')]);
    const concurrency = wholeNumber('--concurrency', options.concurrency ?? '8', 256);
    const limit = options.limit ? wholeNumber('--limit', options.limit, 1e9) : undefined;
    const dialogues = readDialogues(file, {
      input: options.input,
      output: options.output === '-' ? '' : options.output,
    }).slice(0, limit);
    const { url, key, reader, end } = await accessOf(options);
    try {
      const chartedSince = reader && (await watchRatios(reader.client, prompt, reader.environment));
      const startedAt = performance.now();
      const replayed = await replayDialogues(
        { url, key, prompt, concurrency, dryRun: !options.asCustomers },
        dialogues,
      );
      const seconds = (performance.now() - startedAt) / 1000;
      const arms = summarizeArms(replayed, await chartedSince?.(replayed.filter(({ bundle }) => bundle).length));

      printArms(arms, await ratiosOfReplay(reader?.client, prompt));
      print({
        en: `${replayed.length} turns in ${seconds.toFixed(1)} s.`,
        zh: `共 ${replayed.length} 轮，用时 ${seconds.toFixed(1)} 秒。`,
      });
      if (!arms.some(({ charted }) => charted))
        printWarning({
          en: "For the ratios, also log in to the runtime key's environment.",
          zh: '如需查看比率，请同时登录运行密钥所属的环境。',
        });
      const errors = [...new Set(replayed.flatMap(({ error }) => error ?? []))].slice(0, 10);
      for (const error of errors) print(`✗ ${error}`, 'red');
      if (errors.length) exitWith('failed');
      return { turns: replayed.length, seconds, arms, errors };
    } finally {
      await end?.();
    }
  },
};
