import type { Wording } from '@/lib/domain/wording';
import type { CliCommand } from '../command';
import { EXTRA_COMMANDS } from '../extras';
import { apiCommand } from './api';
import { backupCommand, restoreCommand } from './backup';
import { checkCommand } from './check';
import { initCommand } from './init';
import { loginCommand, logoutCommand } from './login';
import { releaseCommand } from './release';
import { replayCommand } from './replay';
import { rollbackCommand } from './rollback';
import { schemaCommand, typesCommand } from './schema';
import { demoCommand, startCommand } from './start';
import { statusCommand } from './status';
import { diffCommand, pullCommand, pushCommand } from './sync';
import { testCommand } from './test';
import { verifyAuditCommand } from './verify-audit';

/** In the order of the help. */
export const COMMANDS: [heading: Wording, commands: CliCommand[]][] = [
  [{ en: 'Set up:', zh: '准备：' }, [startCommand, demoCommand, loginCommand, logoutCommand]],
  [
    { en: 'Work in files:', zh: '用文件工作：' },
    [initCommand, pullCommand, diffCommand, checkCommand, pushCommand, schemaCommand, typesCommand],
  ],
  [{ en: 'Release:', zh: '发布：' }, [testCommand, releaseCommand, statusCommand, rollbackCommand, replayCommand]],
  [{ en: 'Move data:', zh: '迁移数据：' }, [...EXTRA_COMMANDS, backupCommand, restoreCommand]],
  [{ en: 'More:', zh: '其他：' }, [verifyAuditCommand, apiCommand]],
];
