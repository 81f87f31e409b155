import os from 'node:os';
import { type CliCommand, SERVER_OPTIONS, type ServerOptions } from '../command';
import { credentialsFile, readLogins, writeLogins } from '../credentials';
import { usageError } from '../failure';
import { bearer, createApiClient, environmentOfKey, keyFromEnvironment, resolveServer } from '../server';
import { askLine, createKey, signIn } from '../sign-in';
import { print, printSuccess, printWarning } from '../terminal';

const KEY_DAYS = 90;

type Options = ServerOptions & { key?: string; email?: string };

async function makeKey(url: string, project: string, email: string, environment = 'staging') {
  const name = `CLI · ${os.hostname()}`.slice(0, 100);
  return (await createKey(await signIn(url, project, email), name, 'deploy', environment, KEY_DAYS)).key;
}

async function keyFor(url: string, project: string, options: Options) {
  const given = options.email ?? options.key ?? keyFromEnvironment('deploy', options, url);
  const question = {
    en: 'Your email, or nothing to paste a deploy key: ',
    zh: '请输入邮箱（直接回车则改为粘贴部署密钥）：',
  };
  const answer =
    given ??
    ((process.stdin.isTTY && (await askLine(question, false))) ||
      (await askLine({ en: 'Deploy key: ', zh: '部署密钥：' }, true)));
  if (!answer.trim())
    throw usageError(
      { en: 'Neither a key nor an email was given.', zh: '没有提供密钥或邮箱。' },
      { en: 'Pass --email, or pipe a deploy key in.', zh: '请使用 --email，或通过管道传入部署密钥。' },
    );
  return options.email || answer.includes('@') ? makeKey(url, project, answer.trim(), options.env) : answer.trim();
}

export const loginCommand: CliCommand<Options> = {
  usage: 'login [address]',
  summary: {
    en: 'Store a deploy key for a server, or make one with your password',
    zh: '保存服务器的部署密钥，或用密码创建一个',
  },
  options: {
    '--email <email>': {
      en: `Make a key that lasts ${KEY_DAYS} days. The password is asked for, piped in, or in REINS_PASSWORD.`,
      zh: `创建有效期 ${KEY_DAYS} 天的密钥。密码可以输入、通过管道传入，或放在 REINS_PASSWORD 中。`,
    },
    '--key <key>': {
      en: "A deploy key. Piping it in keeps it out of the shell's history.",
      zh: '部署密钥。通过管道传入可避免留在命令历史中。',
    },
    ...SERVER_OPTIONS,
    '-e, --env <id>': {
      en: 'The environment of a new key; by default staging',
      zh: '新密钥所属的环境，默认为 staging',
    },
  },
  examples: [
    'reins login https://reins.example.com',
    'reins login --email lin@example.com --env production',
    'reins login https://reins.example.com < deploy-key.txt',
  ],
  async run([address], given) {
    const options = { ...given, url: address ?? given.url };
    const { url, project } = resolveServer(options);
    if (/^http:\/\/(?!(localhost|127\.[\d.]+|\[::1\])([:/]|$))/.test(url))
      printWarning({
        en: `${url} is not encrypted, so others on the network can read the key.`,
        zh: `${url} 没有加密，同一网络中的其他人可以看到密钥。`,
      });
    const key = await keyFor(url, project, options);
    const environment = await environmentOfKey(createApiClient(url, project, bearer(key)));
    const others = readLogins().filter(
      (old) => old.url !== url || old.project !== project || old.environment !== environment,
    );
    writeLogins([{ url, project, environment, key }, ...others]);
    printSuccess({
      en: `Logged in to ${url}: project ${project}, environment ${environment}.`,
      zh: `已登录 ${url}：项目 ${project}，环境 ${environment}。`,
    });
    print({ en: `The key is in ${credentialsFile()}.`, zh: `密钥保存在 ${credentialsFile()}。` }, 'dim');
    return { url, project, environment };
  },
};

export const logoutCommand: CliCommand = {
  usage: 'logout [address]',
  summary: { en: 'Forget the keys stored for a server', zh: '删除本机保存的某个服务器的密钥' },
  examples: ['reins logout', 'reins logout https://reins.example.com'],
  async run([address]) {
    const { url } = resolveServer({ url: address });
    const logins = readLogins();
    const kept = logins.filter((login) => login.url !== url);
    const forgotten = logins.length - kept.length;
    if (forgotten) writeLogins(kept);
    print(
      forgotten
        ? {
            en: `Logged out of ${url}. A key works until it expires, or is revoked in the panel's settings.`,
            zh: `已退出 ${url}。密钥在过期或在面板的设置中作废之前仍然有效。`,
          }
        : { en: `No key is stored for ${url}.`, zh: `本机没有保存 ${url} 的密钥。` },
    );
    return { url, forgotten };
  },
};
