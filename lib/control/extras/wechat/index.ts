export { callbackHooks } from './callback';
export * from './channel-operations';
export * from './file-operations';
export { wechatHooks } from './hooks';
export * from './message-operations';
export { pollChannels } from './worker';
