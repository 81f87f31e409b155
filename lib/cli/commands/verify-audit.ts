import { open } from 'node:fs/promises';
import type { AuditChainEntry } from '@/lib/domain/audit-chain';
import type { CliCommand } from '../command';
import { exitWith, usageError } from '../failure';
import { printSuccess, warn } from '../terminal';

async function* entriesIn(file: string): AsyncGenerator<AuditChainEntry> {
  let number = 0;
  for await (const line of (await open(file)).readLines()) {
    number++;
    try {
      if (line.trim()) yield { ...JSON.parse(line.trim()) };
    } catch {
      throw usageError(
        { en: `Line ${number} is not JSON.`, zh: `第 ${number} 行不是 JSON。` },
        {
          en: 'Export the whole audit log as JSONL, and do not edit it.',
          zh: '请以 JSONL 格式导出完整的审计日志，不要修改。',
        },
      );
    }
  }
}

export const verifyAuditCommand: CliCommand = {
  usage: 'verify-audit <file> [earlier-hash]',
  summary: { en: 'Check an exported audit log without trusting its server', zh: '校验导出的审计日志，无需信任服务器' },
  examples: ['reins api audit.export format=jsonl --out audit.jsonl', 'reins verify-audit audit.jsonl'],
  async run([file = '', known]) {
    const { verifyChain } = await import('@/lib/domain/audit-chain');
    const verdict = await verifyChain(entriesIn(file), known);
    const { intact, events, head, brokenAt } = verdict;
    if (!head && intact) throw usageError({ en: `${file} holds no entries.`, zh: `${file} 中没有记录。` });
    if (intact)
      printSuccess({
        en: `All ${events} entries are intact. The latest hash is ${head}`,
        zh: `全部 ${events} 条记录完好，最新的哈希是 ${head}`,
      });
    else {
      warn(
        {
          en: `Entry ${brokenAt} was altered or removed, or the export was filtered.`,
          zh: `第 ${brokenAt} 条记录被改动或删除，或导出时使用了筛选。`,
        },
        'red',
      );
      exitWith('failed');
    }
    return verdict;
  },
};
