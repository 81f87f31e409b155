import { ROLE_NAMES, type Role } from '@/lib/domain/access/permissions';
import type { Locale, Wording } from '@/lib/domain/wording';
import type { Item } from '../api';
import { environmentName, FORMATS } from '../i18n';

type Event = Pick<Item<'GET /audit'>, 'action' | 'subject' | 'actorName' | 'before' | 'after' | 'reason'>;
type Release = { number: number; prompt: string; environment: string };
type Details = Partial<Release> & {
  name?: string;
  roles?: Role[];
  as?: Role;
  revision?: number;
  restores?: number;
  percent?: number;
  explanation?: Wording;
};

/** What follows the person's name. `{it}` is the subject, and the other blanks come from the event. */
const DEEDS = new Map<string, Wording>(
  Object.entries({
    'member.added': { en: 'added {it} as {roles}', zh: '添加了成员{it}，角色为{roles}' },
    'member.changed': { en: 'changed the roles of {it} to {roles}', zh: '把{it}的角色改为{roles}' },
    'member.removed': { en: 'removed the member {it}', zh: '移除了成员{it}' },
    'member.invited': { en: 'made a new password link for {it}', zh: '为{it}生成了新的密码设置链接' },
    'key.created': { en: 'created the key {it}', zh: '创建了密钥{it}' },
    'key.revoked': { en: 'revoked the key {it}', zh: '作废了密钥{it}' },
    'environment.changed': { en: 'changed the release rules of {it}', zh: '修改了{it}的发布规则' },
    'provider.saved': { en: 'saved the provider {it}', zh: '保存了模型服务{it}' },
    'provider.removed': { en: 'removed the provider {it}', zh: '移除了模型服务{it}' },
    'model.changed': { en: 'changed the price or the breaker of the model {it}', zh: '修改了模型{it}的价格或熔断开关' },
    'prompt.saved': { en: 'saved revision {revision} of the prompt {it}', zh: '保存了提示词{it}的修订 {revision}' },
    'prompt.restored': {
      en: 'restored revision {restores} of the prompt {it}',
      zh: '恢复了提示词{it}的修订 {restores}',
    },
    'prompt.deleted': { en: 'deleted the prompt {it}', zh: '删除了提示词{it}' },
    'corpus.saved': { en: 'saved revision {revision} of the corpus {it}', zh: '保存了语料{it}的修订 {revision}' },
    'corpus.imported': { en: 'imported a file into the corpus {it}', zh: '把文件导入了语料{it}' },
    'corpus.restored': { en: 'restored an earlier revision of the corpus {it}', zh: '恢复了语料{it}的早期修订' },
    'corpus.commented': { en: 'commented on a row of {it}', zh: '评论了语料{it}中的一行' },
    'corpus.comment_resolved': { en: 'resolved or reopened a comment in {it}', zh: '处理了语料{it}中的一条评论' },
    'corpus.deleted': { en: 'deleted the corpus {it}', zh: '删除了语料{it}' },
    'quality.waived': { en: 'waived a quality finding in {it}', zh: '豁免了语料{it}的一项质量问题' },
    'quality.unwaived': { en: 'took back a waiver in {it}', zh: '取消了语料{it}的一项豁免' },
    'context.pushed': { en: 'updated the business context {it}', zh: '更新了业务信息{it}' },
    'context.deleted': { en: 'deleted the business context {it}', zh: '删除了业务信息{it}' },
    'release.opened': { en: 'opened {it}', zh: '发起了{it}' },
    'release.plan_changed': { en: 'changed the rollout plan of {it}', zh: '修改了{it}的发布方案' },
    'release.testers_pinned': { en: 'changed the test accounts of {it}', zh: '修改了{it}的测试账号' },
    'release.sandbox_started': { en: 'started the sandbox for {it}', zh: '开始了{it}的沙盒测试' },
    'release.sandbox_finished': { en: 'finished the sandbox for {it}', zh: '完成了{it}的沙盒测试' },
    'release.undecided': {
      en: 'could not judge {it}, and left it to a person',
      zh: '无法判断{it}的好坏，交由人来决定',
    },
    'release.alarmed': { en: 'raised an alarm about {it}', zh: '对{it}发出了告警' },
    'version.withdrawn': { en: 'withdrew the version {it}', zh: '撤回了版本{it}' },
    'release.admitted': { en: 'admitted {it} for the committee', zh: '代表治理委员会准入了{it}' },
    'release.signed': { en: 'signed {it} as {as}', zh: '以{as}身份为{it}签字' },
    'release.started': { en: 'started {it} for {percent}% of customers', zh: '启动了{it}，覆盖 {percent}% 的客户' },
    'release.percent_set': { en: 'moved {it} to {percent}% of customers', zh: '把{it}的灰度调整到 {percent}%' },
    'release.paused': { en: 'paused {it} at {percent}%', zh: '把{it}暂停在 {percent}%' },
    'release.resumed': { en: 'resumed {it}', zh: '继续了{it}的灰度' },
    'release.promoted': { en: 'promoted {it} to all customers', zh: '把{it}推到全量' },
    'release.superseded': { en: 'replaced {it} with a newer one', zh: '用新的发布取代了{it}' },
    'release.rolled_back': { en: 'rolled back {it}', zh: '回滚了{it}' },
    'release.restored': { en: 'put {it} live again', zh: '让{it}重新上线' },
    'release.closed': { en: 'closed {it}', zh: '关闭了{it}' },
    'webhook.saved': { en: 'saved the webhook {it}', zh: '保存了 Webhook{it}' },
    'webhook.removed': { en: 'removed the webhook {it}', zh: '移除了 Webhook{it}' },
    'plugin.installed': { en: 'installed the plugin {it}', zh: '安装了插件{it}' },
    'plugin.removed': { en: 'removed the plugin {it}', zh: '移除了插件{it}' },
    'action.confirmed': { en: 'confirmed the action {it}', zh: '确认了动作{it}' },
    'action.rejected': { en: 'rejected the action {it}', zh: '拒绝了动作{it}' },
    'action.marked_done': { en: 'marked the action {it} as done', zh: '把动作{it}标记为已完成' },
    'action.retried': { en: 'ran the action {it} again', zh: '重试了动作{it}' },
    'action.dismissed': { en: 'dismissed the action {it}', zh: '忽略了动作{it}' },
    'action.alert_acknowledged': { en: 'acknowledged an alert about an action', zh: '确认了一条动作告警' },
    'reply.sent': { en: 'sent a held reply', zh: '发出了一条待审核的回复' },
    'reply.discarded': { en: 'discarded a held reply', zh: '丢弃了一条待审核的回复' },
  }),
);
const OTHER_DEED = { en: 'changed {it} ({action})', zh: '改动了{it}（{action}）' };

export function splitSubject(subject: string) {
  const [kind = '', ...rest] = subject.split(':');
  return { kind, id: rest.join(':') };
}

const detailsOf = ({ before, after }: Event): Details => ({ ...(before as object), ...(after as object) });

function nameOf(subject: string, { name, number, prompt, environment }: Details, locale: Locale) {
  const { kind, id } = splitSubject(subject);
  if (kind === 'version') return `“${id.slice(0, 8)}”`;
  if (kind === 'environment') return environmentName(id, locale);
  if (kind !== 'release' || !number) return `“${name ?? id}”`;
  const place = environmentName(environment ?? '', locale);
  return { en: `release #${number} of “${prompt}” (${place})`, zh: `“${prompt}”的 ${number} 号发布（${place}）` }[
    locale
  ];
}

export function sentenceOf(event: Event, locale: Locale, release?: Release): string {
  const details = detailsOf(event);
  const blanks: Record<string, unknown> = {
    ...details,
    action: event.action,
    it: nameOf(event.subject, { ...details, ...release }, locale),
    roles: details.roles && FORMATS[locale].list(details.roles.map((role) => ROLE_NAMES[role][locale])),
    as: details.as && ROLE_NAMES[details.as][locale],
  };
  const deed = (DEEDS.get(event.action) ?? OTHER_DEED)[locale].replace(/\{(\w+)\}/g, (_, blank) =>
    String(blanks[blank] ?? '?'),
  );
  return `${event.actorName ?? 'Reins'} ${deed}`;
}

/** Reins explains its own moves in both languages. A person's reason stays as typed. */
export const reasonOf = (event: Event, locale: Locale) => detailsOf(event).explanation?.[locale] ?? event.reason;
