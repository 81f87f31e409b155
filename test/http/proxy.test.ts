import path from 'node:path';
import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { createAuthority } from '../support/certificates.mjs';
import { cliIn } from '../support/cli.mjs';
import { createNetwork } from '../support/forward-proxy.mjs';
import { startListener } from '../support/listeners.mjs';
import { KEYS, startMockWechat } from '../support/mock-wechat.mjs';
import { lacks } from '../support/programs.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

describe.skipIf(lacks('openssl'))('behind HTTPS_PROXY', () => {
  const identity = new OAuth2Server();
  let authority;
  let collectorAuthority;
  let network;
  let collector;
  let variables;
  let reins;
  let bot;
  let cli;
  let reinsSite;

  async function listenerSite(answer?, options?, certificate?) {
    const listener = await startListener(answer, options);
    onTestFinished(listener.close);
    return { ...listener, site: await network.site(listener.url, certificate) };
  }

  async function tryWebhook(url: string, kind = 'signed') {
    await ok(reins.admin.put(`/webhooks/${kind}`, { kind, url, topics: [] }));
    return ok(reins.admin.post(`/webhooks/${kind}/test`));
  }

  beforeAll(async () => {
    [authority, collectorAuthority] = [createAuthority(), createAuthority()];
    network = createNetwork(authority.issue('localhost', 'DNS:localhost,IP:127.0.0.1'));
    await identity.issuer.keys.generate('RS256');
    await identity.start(0, '127.0.0.1');
    identity.issuer.url = await network.site(`http://127.0.0.1:${identity.address().port}`);
    collector = await startListener();
    variables = { HTTPS_PROXY: await network.proxy(), NODE_EXTRA_CA_CERTS: authority.certFile };
    const env = {
      ...{ https_proxy: '', no_proxy: '', NO_PROXY: 'internal.test', ...variables },
      REINS_OIDC_ISSUER: identity.issuer.url,
      REINS_OIDC_CLIENT_ID: 'reins',
      OTEL_EXPORTER_OTLP_ENDPOINT: await network.site(collector.url, collectorAuthority.issue('localhost')),
      OTEL_EXPORTER_OTLP_CERTIFICATE: collectorAuthority.certFile,
      OTEL_BSP_SCHEDULE_DELAY: '100',
    };
    reins = await startReins({ env });
    bot = await startBot(reins);
    reinsSite = await network.site(reins.url);
    const { key } = await reins.key({ scope: 'deploy' });
    cli = cliIn(path.join(reins.data, 'cli'), reins.data, { ...variables, REINS_URL: reinsSite, REINS_KEY: key });
  });
  afterEach(() => {
    network.refuse = undefined;
    expect(network.direct.splice(0)).toEqual([]);
    expect(network.seen.proxy.match(/ HTTP\/1|Bearer|secret/g)).toBeNull();
    expect(network.seen.site.match(/proxy-authorization/gi)).toBeNull();
  });
  afterAll(async () => {
    await Promise.all([reins.stop(), bot.model.close(), collector.close(), network.close()]);
    await identity.stop();
    for (const made of [authority, collectorAuthority]) made.remove();
  });

  test('models and spans go through it, and a plain http model does not', async () => {
    const say = await bot.ship();
    expect((await say('plain')).content).toBe('re: plain');
    expect(network.asked).not.toContain(new URL(bot.model.url).host);

    const baseUrl = await network.site(bot.model.url);
    await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl, apiKey: 'sk-secret' }));
    expect((await say('tunnelled')).content).toBe('re: tunnelled');
    expect(network.asked).toContain(new URL(baseUrl).host);
    await expect.poll(() => JSON.stringify(collector.requests)).toContain('reins.request_id');
  });

  test.each(['signed', 'feishu', 'dingtalk', 'wecom', 'slack'])('a %s webhook goes through it', async (kind) => {
    const { site, requests } = await listenerSite(() => ({ code: 0, errcode: 0 }));
    expect(await tryWebhook(`${site}/hook?key=secret`, kind)).toMatchObject({ ok: true });
    expect(requests).toHaveLength(1);
  });

  test('WeChat goes through it', async () => {
    const wechat = await startMockWechat();
    onTestFinished(wechat.close);
    await bot.ship({ id: 'desk' });
    const apiUrl = await network.site(wechat.url);
    const settings = { ...KEYS, name: 'desk', environment: 'staging', prompt: 'desk', apiUrl };
    const { id } = await ok(reins.admin.post('/channels', settings));
    expect(JSON.stringify(await ok(reins.admin.post(`/channels/${id}/check`)))).toContain('小店客服');
    await ok(reins.admin.delete(`/channels/${id}`));
  });

  test('sign-on goes through it', async () => {
    const { email } = await reins.as('business', 'Mei');
    identity.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, { email, email_verified: true }));
    const visitor = reins.session();
    const { csrfToken } = await ok(visitor.get('/api/auth/csrf'));
    const { url } = await ok(visitor.post('/api/auth/signin/sso', new URLSearchParams({ csrfToken, json: 'true' })));
    const inBrowser = url.replace(identity.issuer.url, `http://127.0.0.1:${identity.address().port}`);
    const back = new URL((await fetch(inBrowser, { redirect: 'manual' })).headers.get('location'));
    await visitor.get(back.pathname + back.search);
    expect((await ok(visitor.get('/api/v1/me'))).name).toBe('Mei');
  });

  test('the CLI and its import from Langfuse go through it', async () => {
    const prompt = { name: 'greeting', version: 1, type: 'text', prompt: 'Say hello.', labels: [], config: {} };
    const page = { data: [{ name: 'greeting', versions: [1] }], meta: { totalPages: 1 } };
    const { site, requests } = await listenerSite(({ url }) => (url.searchParams.has('page') ? page : prompt));
    const env = { LANGFUSE_PUBLIC_KEY: 'pk', LANGFUSE_SECRET_KEY: 'sk' };
    const { stdout, stderr } = await cli(['import', '--langfuse', site], { env });
    expect(stdout + stderr).toContain('greeting');
    expect(requests).toHaveLength(2);
    expect(await cli('status')).toMatchObject({ code: 0 });
  });

  test.each(['https', 'socks5'])('https_proxy may be a %s address', async (scheme) => {
    const env = { HTTPS_PROXY: '', https_proxy: await network.proxy(scheme) };
    expect(await cli('status', { env })).toMatchObject({ code: 0 });
  });

  test.each(['NO_PROXY', 'no_proxy'])('%s exempts a host', async (name) => {
    expect(await cli('status', { env: { [name]: 'a.test,localhost' } })).toMatchObject({ code: 0 });
    expect(network.direct.splice(0)).toContain(reins.url);
  });

  test('a wrong password or address is named, and never quoted', async () => {
    const wrong = await cli('status', { env: { HTTPS_PROXY: variables.HTTPS_PROXY.replace('word', 'wort') } });
    expect(wrong.stderr).toContain('HTTPS_PROXY: HTTP 407');
    const env = { HTTPS_PROXY: 'ftp://shop:hunter2@127.0.0.1' };
    const messages = [(await cli('status', { env })).stderr, String(await reins.replica([], env).catch(String))];
    for (const message of messages) expect(message).toMatch(/^(?!.*hunter2).*HTTPS_PROXY is not the address/s);
  });

  test('a call reaches only the address that the admin set', async () => {
    const elsewhere = await listenerSite();
    const redirecting = await listenerSite(undefined, { status: 307, headers: { location: elsewhere.site } });
    expect((await tryWebhook(redirecting.site)).error).toContain('HTTP 307');

    network.refuse = (client) => client.end(`HTTP/1.1 302 Found\r\nLocation: ${elsewhere.site}\r\n\r\n`);
    expect((await tryWebhook((await listenerSite()).site)).error).toContain('HTTPS_PROXY: HTTP 302');
    network.refuse = undefined;

    const impostor = await listenerSite(undefined, undefined, authority.issue('other.test'));
    expect((await tryWebhook(impostor.site)).error).toContain('CERT_ALTNAME_INVALID');
    const byNumber = await listenerSite(undefined, undefined, authority.issue('localhost'));
    const REINS_URL = byNumber.site.replace('localhost', '127.0.0.1');
    expect((await tryWebhook(REINS_URL)).error).toContain('CERT_ALTNAME_INVALID');
    expect((await cli('status', { env: { REINS_URL } })).stderr).toContain('CERT_ALTNAME_INVALID');
    expect([elsewhere, impostor, byNumber].flatMap(({ requests }) => requests)).toEqual([]);
  });

  test.each([
    ['refuses', (client) => client.end('HTTP/1.1 403 Forbidden\r\n\r\n'), 'HTTP 403'],
    ['hangs up', (client) => client.destroy(), 'ECONNRESET'],
    ['is silent', () => {}, 'no answer'],
  ])('a webhook is known not to have been called when the proxy %s', async (_, refuse, cause) => {
    network.refuse = refuse;
    expect((await tryWebhook((await listenerSite()).site)).error).toBe(
      `The webhook could not be reached (HTTPS_PROXY: ${cause}).`,
    );
  });
});
