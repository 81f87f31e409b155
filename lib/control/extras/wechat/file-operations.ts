import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Channel } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { lockSettings } from '@/lib/control/base/stale';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { ToolName } from '@/lib/domain/prompt/sections/actions';
import { storable } from '@/lib/serving/recorder/batch';
import { HAND_OVER } from './ask';
import { requireChannel } from './channel';

const OfAction = z.object({ id: z.string(), action: ToolName });
const noFile = (action: string) => notFound({ en: 'file for the action', zh: '动作的文件' }, action);

const replacedMeanwhile = ({ name, uploadedBy }: { name: string; uploadedBy: string }) =>
  new Problem(409, 'file_replaced', {
    cause: {
      en: `${uploadedBy} has uploaded "${name}" meanwhile, so yours is not saved.`,
      zh: `${uploadedBy} 刚刚上传了“${name}”，所以你的文件还没有保存。`,
    },
    fix: { en: 'Look at their file, then upload yours again.', zh: '请先查看对方的文件，再重新上传。' },
  });

/** The actions that the live prompt, or one that it routes to, leaves to its caller. */
async function actionsOf({ ports }: Context, channel: Channel) {
  if (!ports.bundles.has(channel, channel.prompt)) return [];
  const { bundle } = await ports.bundles.assign(channel, channel.prompt, {});
  return [bundle.prompt, ...bundle.prompts.values()]
    .flatMap(({ actions }) => actions)
    .filter(({ name, steps }) => !steps.length && name !== HAND_OVER);
}

export const listChannelFiles = operation({
  name: 'channels.files',
  summary: "The live prompt's actions that can send a file, and the files",
  route: 'GET /channels/{id}/files',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: listOf(
    z.object({
      action: z.string(),
      title: z.string().optional(),
      isLive: z.boolean(),
      file: z.object({ name: z.string(), size: z.int(), uploadedBy: z.string(), uploadedAt: Moment }).optional(),
    }),
  ),
  async handler({ id }, context) {
    const actions = await actionsOf(context, await requireChannel(context, id));
    const files = await context.db.channelFile.findMany({ where: { channelId: id }, omit: { bytes: true } });
    const names = new Set([...actions.map(({ name }) => name), ...files.map(({ action }) => action).sort()]);
    const items = [...names].map((action) => {
      const live = actions.find(({ name }) => name === action);
      return { action, title: live?.title, isLive: !!live, file: files.find((file) => file.action === action) };
    });
    return { items, next: null };
  },
});

export const saveChannelFile = operation({
  name: 'channels.upload',
  summary: 'Set the file that an action sends. It takes effect at once.',
  route: 'PUT /channels/{id}/files/{action}',
  permission: 'corpus:write',
  input: OfAction.extend({
    base: z
      .union([z.iso.datetime(), z.literal('none')])
      .optional()
      .describe('The uploadedAt of the file that it replaces. If somebody has uploaded another since: 409.'),
    file: z.file().refine(
      ({ size, name }) => size > 5 && size <= 20 << 20 && name.length > 0 && name.length <= 200,
      worded({
        en: 'WeChat takes files from 6 bytes to 20 MB, and the name may have 200 characters.',
        zh: '微信只接受 6 字节到 20 MB 的文件，文件名最长 200 个字符。',
      }),
    ),
  }),
  output: OfAction,
  async handler({ id, action, base, file }, context) {
    await requireChannel(context, id);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const about = { name: storable(file.name), size: file.size };
    const uploaded = { uploadedBy: context.actor.name, uploadedAt: new Date() };
    const data = { ...about, ...uploaded, bytes, mediaId: null, mediaAt: null };
    const key = { channelId: id, action };
    await context.db.$transaction(async (tx) => {
      await lockSettings(tx, context.project);
      const stored = await tx.channelFile.findFirst({ where: key, omit: { bytes: true } });
      if (base && stored && stored.uploadedAt.toISOString() !== base) throw replacedMeanwhile(stored);
      const where = { channelId_action: key };
      await tx.channelFile.upsert({ where, create: { ...key, ...data }, update: data, select: { action: true } });
      const after = { ...about, action, sha256: hash('sha256', bytes) };
      await audit(tx, context, { action: 'channel.file_saved', subject: `channel:${id}`, after });
    });
    return { id, action };
  },
});

export const downloadChannelFile = operation({
  name: 'channels.download',
  summary: 'The file that an action sends',
  route: 'GET /channels/{id}/files/{action}',
  permission: 'project:read',
  input: OfAction,
  output: z.file(),
  async handler({ id, action }, context) {
    await requireChannel(context, id);
    const file = await context.db.channelFile.findFirst({ where: { channelId: id, action } });
    if (!file) throw noFile(action);
    return new File([file.bytes], file.name, { type: 'application/octet-stream' });
  },
});

export const removeChannelFile = operation({
  name: 'channels.remove-file',
  summary: 'Remove the file of an action',
  route: 'DELETE /channels/{id}/files/{action}',
  permission: 'corpus:write',
  input: OfAction,
  output: OfAction,
  async handler({ id, action }, context) {
    await requireChannel(context, id);
    await context.db.$transaction(async (tx) => {
      const where = { channelId: id, action };
      const before = await tx.channelFile.findFirst({ where, select: { name: true, action: true } });
      if (!before) throw noFile(action);
      await tx.channelFile.deleteMany({ where });
      await audit(tx, context, { action: 'channel.file_removed', subject: `channel:${id}`, before });
    });
    return { id, action };
  },
});
