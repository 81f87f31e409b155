import type { Wording } from '@/lib/domain/wording';
import type { Command } from '../command';
import { transferCommands } from '../extras/transfer';
import { api } from './api';
import { backup } from './backup';
import { check } from './check';
import { demo } from './demo';
import { diff } from './diff';
import { init } from './init';
import { login } from './login';
import { logout } from './logout';
import { pull } from './pull';
import { push } from './push';
import { release } from './release';
import { replay } from './replay';
import { restore } from './restore';
import { rollback } from './rollback';
import { schema } from './schema';
import { start } from './start';
import { status } from './status';
import { test } from './test';
import { types } from './types';
import { verifyAudit } from './verify-audit';

/** In the order of the help. */
export const COMMANDS: [heading: Wording, commands: Command[]][] = [
  [{ en: 'Set up:', zh: '准备：' }, [start, demo, login, logout]],
  [{ en: 'Work in files:', zh: '用文件工作：' }, [init, pull, diff, check, push, schema, types]],
  [{ en: 'Release:', zh: '发布：' }, [test, release, status, rollback, replay]],
  [{ en: 'Move data:', zh: '迁移数据：' }, [...transferCommands, backup, restore]],
  [{ en: 'More:', zh: '其他：' }, [verifyAudit, api]],
];
