import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, beforeEach, inject } from 'vitest';
import { openBrowser } from './browser.mjs';
import { PASSWORD } from './reins.mjs';
import { createSession, ok } from './session.mjs';

/** A new project in the shared install, used as `startReins`'s install is. Its members belong to no other project. */
async function createProject({ url, databaseUrl, cookies }) {
  const project = `p${randomUUID().slice(0, 8)}`;

  function session(headers) {
    const caller = createSession(() => url, headers);
    const within = (path) => (/^\/(api|v1)\//.test(path) ? path : `/api/v1/projects/${project}${path}`);
    for (const method of ['get', 'post', 'put', 'patch', 'delete']) {
      const send = caller[method];
      caller[method] = (path, ...rest) => send(within(path), ...rest);
    }
    return caller;
  }
  async function addMember(by, roles, name) {
    const account = { email: `${randomUUID()}@example.com`, password: PASSWORD };
    const { id } = await ok(by.post('/members', { ...account, name, roles: [roles].flat() }));
    const member = Object.assign(session(), { id, ...account });
    await ok(member.logIn(account));
    return member;
  }

  const founder = session();
  for (const cookie of cookies) founder.cookies.set(...cookie);
  await ok(founder.post('/api/v1/projects', { id: project, name: project }));
  const admin = await addMember(founder, 'admin', 'Admin');

  return {
    url,
    project,
    session,
    admin,
    as: (roles, name = [roles].flat().join('-')) => addMember(admin, roles, name),
    async key(fields) {
      const { id, key } = await ok(
        admin.post('/keys', { name: 'test', scope: 'runtime', environment: 'staging', ...fields }),
      );
      return Object.assign(session({ authorization: `Bearer ${key}` }), { id, key });
    },
    /** The database holds the other files' projects too. */
    async sql(text, values) {
      const client = new pg.Client({ connectionString: databaseUrl });
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
  };
}

/** Or the install would go on calling a file's mocks after they have closed, and their ports may be another's by then. */
async function dropBackgroundWork({ project, sql }) {
  await sql(
    `WITH jobs AS (DELETE FROM pgboss.job WHERE strpos(data::text, $1) > 0),
      notifications AS (DELETE FROM "Notice" WHERE project = $1),
      webhooks AS (DELETE FROM "Webhook" WHERE project = $1),
      channels AS (DELETE FROM "Channel" WHERE project = $1)
    UPDATE "Release" SET "nextLookAt" = NULL WHERE project = $1`,
    [project],
  );
}

/** A worker keeps its browser from file to file. It ends with the worker. */
let opening;

function openSharedBrowser({ url, data }) {
  // A worker is killed before it can delete the browser's profile, so that goes with the install's folder.
  process.env.TMPDIR = data;
  // No page lives long enough to repay optimising its scripts.
  return openBrowser(url, ['--js-flags=--disable-optimizing-compilers --no-sparkplug']);
}

/**
 * An empty project and a browser for the tests of one `describe`. Read both inside a hook or a test.
 * A page lasts as long as the test that opened it, or if `beforeAll` did, as long as the `describe`.
 */
export function startPanel() {
  const panel = {};
  const pages = [];
  let browser;
  let openedBefore;
  const recycleFrom = (first) => Promise.all(pages.splice(first).map(browser.recycle));

  beforeAll(async () => {
    const install = inject('panel');
    opening ??= openSharedBrowser(install);
    [panel.reins, browser] = await Promise.all([createProject(install), opening]);
    browser.errors.length = 0;
    panel.browser = {
      errors: browser.errors,
      async page(session, options) {
        const page = await browser.page(session, options);
        pages.push(page);
        return page;
      },
    };
  });
  beforeEach(() => {
    openedBefore = pages.length;
  });
  afterEach(() => recycleFrom(openedBefore));
  afterAll(() => recycleFrom(0).then(() => dropBackgroundWork(panel.reins)));
  return panel;
}
