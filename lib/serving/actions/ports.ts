import { databaseUnavailable } from '@/lib/adapters/database/link';
import { HOUR_MS } from '@/lib/domain/time';
import type { Actions } from '@/lib/runtime/ports/actions';
import type { Plugins } from '@/lib/runtime/ports/plugins';
import type { Platform } from '../platform/services';
import { raiseAlert } from './alerts';
import { claimAction } from './claim';
import { holdReplyWith } from './held-replies';
import { createRunner } from './runner';

export function createActions(platform: Platform, plugins: Plugins): Actions {
  const { db, link, log } = platform;
  return {
    async claim(request) {
      const { turnContext, once } = request;
      if (link.degraded || turnContext.conversation?.degraded || once.conversation?.degraded)
        throw databaseUnavailable();
      return claimAction(platform, request).catch((error) => {
        log.error({ err: error }, 'Could not claim an action, so it was refused');
        throw error;
      });
    },
    run: createRunner(platform, plugins),
    async answered({ project, requestId, startedAt }) {
      // The time only narrows the search, and allows for the database's clock.
      const where = { project, requestId, createdAt: { gt: new Date(startedAt - HOUR_MS) } };
      await db.action
        .updateMany({ where, data: { retryKey: null } })
        .catch((error) => log.error({ err: error }, 'Could not mark the actions of a turn as answered'));
    },
    async unclaim(ids) {
      if (!ids.length) return;
      await db.action
        .updateMany({ where: { id: { in: ids }, state: 'handed' }, data: { state: 'released', claim: null } })
        .catch((error) => log.error({ err: error }, 'Could not free the claims of a failed turn'));
    },
    holdReply: holdReplyWith(platform),
    alert({ project, environment, prompt: name, requestId }, { checks }) {
      void raiseAlert(platform, { project, environment, name, kind: 'contract', count: 1 }, { requestId, checks });
    },
  };
}
