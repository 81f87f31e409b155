export * from './channel-operations';
export * from './file-operations';
export * from './message-operations';
export { tendChannels } from './worker';
export { callbackHooks } from './callback';
export { wechatHooks } from './hooks';
