import { Problem } from '@/lib/domain/problem';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions, wholeNumber } from '../command';
import { usageError } from '../failure';
import { printReleaseState } from '../releases';
import { connectToServer, type Server } from '../server';
import { print } from '../terminal';

/** The canary if there is one, since that is the latest change. */
async function findServing(server: Server, prompt: string, environment: string) {
  const { serving } = await server.call('GET /prompts/{id}', { id: prompt });
  const here = serving.filter((served) => served.environment === environment);
  return (here.find(({ state }) => state === 'canary') ?? here[0])?.release;
}

async function findNumbered(server: Server, prompt: string, environment: string, number: number) {
  const { items } = await server.call('GET /releases', { prompt, environment, cursor: String(number + 1), limit: 1 });
  return items.find((item) => item.number === number)?.id;
}

export const rollbackCommand: CliCommand<ServerOptions & { release?: string; reason?: string }> = {
  usage: 'rollback <prompt>',
  summary: {
    en: 'End the canary, or else return to the release before the live one',
    zh: '结束灰度；没有灰度时，退回到上一次发布',
  },
  options: {
    '--release <number>': {
      en: 'Only this release, so that running it twice does no more',
      zh: '只回滚这次发布，重复执行不会继续后退',
    },
    '-m, --reason <text>': { en: 'Why, for the audit log', zh: '回滚理由，写入审计日志' },
    ...SERVER_OPTIONS,
  },
  examples: [
    'reins rollback support --env production -m "Quotes went out twice"',
    'reins rollback support --release 42',
  ],
  async run([prompt = ''], options) {
    const server = connectToServer(options);
    // In an incident, rolling back staging by default would look like success.
    if (server.hasChoice)
      throw usageError(
        { en: 'You are logged in to several environments.', zh: '你登录了多个环境。' },
        { en: 'Name one with --env.', zh: '请用 --env 指定。' },
      );
    const environment = await server.environment();
    const id = await (options.release
      ? findNumbered(server, prompt, environment, wholeNumber('--release', options.release.replace(/^#/, ''), 1e9))
      : findServing(server, prompt, environment));
    if (!id)
      throw new Problem(404, 'not_live', {
        cause: {
          en: `"${prompt}" has no such release in ${environment} to roll back.`,
          zh: `“${prompt}”在 ${environment} 没有可回滚的发布。`,
        },
      });
    const { replaces } = await server.call('GET /releases/{id}', { id });
    const release = await server.call('POST /releases/{id}/rollback', { id, reason: options.reason });
    printReleaseState(release);
    if (replaces) printReleaseState(await server.call('GET /releases/{id}', { id: replaces.id }));
    const [live] = (await server.call('GET /releases', { prompt, environment, state: 'live' })).items;
    if (live) printReleaseState(live);
    else
      print(
        { en: `Nothing of ${prompt} is live in ${environment} now.`, zh: `${prompt} 现在没有在 ${environment} 上线。` },
        'yellow',
      );
    return { ...release, live: live ?? null };
  },
};
