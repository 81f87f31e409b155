import { afterEach, expect, test, vi } from 'vitest';
import { bypassesProxy, readProxy } from './proxy';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['', 'example.com', false],
  ['a.test, *', 'example.com', true],
  ['EXAMPLE.com', 'example.com', true],
  ['a.test example.com', 'api.example.com', true],
  ['.example.com', 'example.com', true],
  ['*.example.com', 'api.example.com', true],
  ['example.com', 'badexample.com', false],
  ['example.com:443', 'example.com', true],
  ['example.com:8443', 'example.com', false],
  ['10.1.2.3', '10.1.2.3', true],
  ['2.3', '10.1.2.3', false],
  ['10.0.0.0/8', '10.1.2.3', true],
  ['10.0.0.0/16', '10.1.2.3', false],
  ['10.0.0.0/99,10.0.0.0/,10.0.0.0/x,::/0', '10.1.2.3', false],
  ['::1', '::1', true],
  ['[::1]:443', '::1', true],
  ['fd00::/8', 'fd12::1', true],
])('NO_PROXY=%s exempts %s: %s', (list, host, expected) => {
  expect(bypassesProxy(list, host, 443)).toBe(expected);
});

test.each([
  [{}, undefined],
  [{ HTTPS_PROXY: 'proxy.test:3128' }, 'http://proxy.test:3128/'],
  [{ https_proxy: 'http://lower.test', HTTPS_PROXY: 'http://upper.test' }, 'http://lower.test/'],
  [{ HTTPS_PROXY: 'https://own.test', http_proxy: 'http://other.test' }, 'https://own.test/'],
  [{ HTTP_PROXY: 'http://other.test' }, 'http://other.test/'],
])('%o names the proxy %s', (variables: Record<string, string>, expected) => {
  for (const name of ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'])
    vi.stubEnv(name, variables[name] ?? '');
  expect(readProxy()?.href).toBe(expected);
});
