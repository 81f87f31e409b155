import type { Wording } from '@/lib/domain/wording';
import type { Command } from '../command';
import { demo } from './demo';
import { login } from './login';
import { logout } from './logout';
import { push } from './push';
import { release } from './release';
import { start } from './start';

/** In the order of the help. */
export const COMMANDS: [heading: Wording, commands: Command[]][] = [
  [{ en: 'Set up:', zh: '准备：' }, [start, demo, login, logout]],
  [{ en: 'Work in files:', zh: '用文件工作：' }, [push]],
  [{ en: 'Release:', zh: '发布：' }, [release]],
];
