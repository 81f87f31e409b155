'use client';

import { useMutation } from '@tanstack/react-query';
import { Check, Download, type LucideIcon, Minus } from 'lucide-react';
import { type ApiError, download, useApi, useMay, useMe } from '@/components/api';
import { defineMessages, useLocale, useMessages } from '@/components/i18n';
import { Button, Card, CodeBlock, cn, PageLayout, ProblemNote } from '@/components/ui';

const messages = defineMessages({
  intro: {
    en: 'Take this project with you as plain files, to keep, to read, or to import into another Reins.',
    zh: '把整个项目导出为普通文件，可以存档、查阅，或导入另一套 Reins。',
  },
  whole: { en: 'The whole project', zh: '整个项目' },
  wholeHint: { en: 'One zip file, made when you ask for it.', zh: '点击后现场生成一个 zip 压缩包。' },
  packing: { en: 'Packing…', zh: '正在打包…' },
  holds: { en: 'It holds', zh: '包含' },
  content: { en: 'Prompts and corpora, exactly as saved', zh: '提示词和语料，与保存时一字不差' },
  history: { en: 'Every revision, with its author, time and note', zh: '每一次修订及其作者、时间和备注' },
  settings: { en: 'Your own ratios, environments, policies and providers', zh: '自定义比率、环境、发布规则和模型服务' },
  records: { en: 'Releases, signatures, motions and the audit log', zh: '发布、签字、议案和审计日志' },
  leaves: { en: 'It leaves out', zh: '不包含' },
  secrets: { en: 'Keys, passwords and webhooks', zh: '密钥、密码和 Webhook' },
  conversations: { en: "Customers' conversations", zh: '客户的会话记录' },
  erased: { en: 'Rows that were erased for privacy', zh: '因隐私原因已删除的行' },
  noPlugins: { en: 'Plugins, which only an admin exports', zh: '插件（仅管理员可导出）' },
  again: {
    en: 'To bring it back, import the zip under Prompts. Nothing goes live until it is released.',
    zh: '如需恢复，在“提示词”页面导入这个压缩包即可。所有内容都要重新发布后才会上线。',
  },
  backup: { en: 'A backup of everything', zh: '完整备份' },
  backupHint: {
    en: 'To keep members, keys and conversations too, run this on the server. Reins keeps serving meanwhile.',
    zh: '如需连同成员、密钥和会话一起保存，请在服务器上运行下面的命令，期间服务不会中断。',
  },
});

function Contents({
  title,
  items,
  icon: Icon,
  tone,
}: {
  title: string;
  items: string[];
  icon: LucideIcon;
  tone: string;
}) {
  return (
    <div className="flex flex-col gap-2">
      <h3 className="font-medium">{title}</h3>
      <ul className="flex flex-col gap-1.5">
        {items.map((item) => (
          <li key={item} className="flex gap-2 text-muted">
            <Icon aria-hidden className={cn('mt-0.5 shrink-0', tone)} />
            {item}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ExportPage() {
  const t = useMessages(messages);
  const locale = useLocale();
  const api = useApi();
  const { project } = useMe();
  const isAdmin = useMay('connection:manage');
  const zip = useMutation<void, ApiError>({
    mutationFn: () =>
      download(api.url('GET /export', {}), locale, `${project}-${new Date().toISOString().slice(0, 10)}.zip`),
  });
  const left = [t.secrets, t.conversations, t.erased, ...(isAdmin ? [] : [t.noPlugins])];
  return (
    <PageLayout title={t.export} description={t.intro}>
      <Card
        title={t.whole}
        description={t.wholeHint}
        actions={
          <Button variant="primary" icon={Download} loading={zip.isPending} onClick={() => zip.mutate()}>
            {zip.isPending ? t.packing : t.download}
          </Button>
        }
      >
        <div className="flex flex-col gap-5">
          <ProblemNote error={zip.error} />
          <div className="grid gap-5 sm:grid-cols-2">
            <Contents
              title={t.holds}
              items={[t.content, t.history, t.settings, t.records]}
              icon={Check}
              tone="text-ok"
            />
            <Contents title={t.leaves} items={left} icon={Minus} tone="text-faint" />
          </div>
          <p className="border-t pt-4 text-muted">{t.again}</p>
        </div>
      </Card>
      {isAdmin && (
        <Card title={t.backup} description={t.backupHint}>
          <CodeBlock code="reins backup reins.backup" />
        </Card>
      )}
    </PageLayout>
  );
}
