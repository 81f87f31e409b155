import type { Wording } from '@/lib/domain/wording';
import { usageError } from './failure';

/**
 * Every command's file is loaded for `--help`, so it imports what is slow to load, such as zod, only when it runs.
 */
export type CliCommand<Options = never> = {
  /** The name and the arguments, as commander writes them. */
  usage: string;
  summary: Wording;
  options?: Record<string, Wording>;
  examples: string[];
  /** Returns what `--json` prints. */
  run(args: string[], options: Options): Promise<unknown>;
};

export type ServerOptions = { url?: string; project?: string; env?: string };
export const SERVER_OPTIONS = {
  '--url <address>': {
    en: 'The server; by default REINS_URL, or the last login',
    zh: '服务器地址，默认取 REINS_URL 或上次登录的地址',
  },
  '--project <id>': {
    en: 'The project; by default REINS_PROJECT, or that of the login',
    zh: '项目，默认取 REINS_PROJECT 或登录时的项目',
  },
  '-e, --env <id>': { en: "The environment; by default the key's", zh: '环境，默认为密钥所属的环境' },
};

export type FolderOptions = { dir?: string };
export const FOLDER_OPTIONS = {
  '-C, --dir <folder>': {
    en: "The project's folder; by default the one you are in",
    zh: '项目文件夹，默认为当前所在的项目',
  },
};

/** For a command that works with both a project's folder and its server. */
export type ProjectOptions = FolderOptions & ServerOptions;
export const PROJECT_OPTIONS = { ...FOLDER_OPTIONS, ...SERVER_OPTIONS };

export function wholeNumber(flag: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw usageError({
    en: `${flag} takes a whole number from 1 to ${most}, not "${text}".`,
    zh: `${flag} 应为 1 到 ${most} 的整数，而不是“${text}”。`,
  });
}
