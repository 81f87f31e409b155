import type { Wording } from '@/lib/domain/wording';
import type { Command } from '../command';
import { EXTRA_COMMANDS } from '../extras';
import { api } from './api';
import { backup, restore } from './backup';
import { check } from './check';
import { init } from './init';
import { login, logout } from './login';
import { release } from './release';
import { replay } from './replay';
import { rollback } from './rollback';
import { schema, types } from './schema';
import { demo, start } from './start';
import { status } from './status';
import { diff, pull, push } from './sync';
import { test } from './test';
import { verifyAudit } from './verify-audit';

/** In the order of the help. */
export const COMMANDS: [heading: Wording, commands: Command[]][] = [
  [{ en: 'Set up:', zh: '准备：' }, [start, demo, login, logout]],
  [{ en: 'Work in files:', zh: '用文件工作：' }, [init, pull, diff, check, push, schema, types]],
  [{ en: 'Release:', zh: '发布：' }, [test, release, status, rollback, replay]],
  [{ en: 'Move data:', zh: '迁移数据：' }, [...EXTRA_COMMANDS, backup, restore]],
  [{ en: 'More:', zh: '其他：' }, [verifyAudit, api]],
];
