export type { Input, Item, Output } from '@/lib/client/routes';
export { FRESH, useApi, useList, useRead, useWrite } from './hooks';
export { useBase } from './rebase';
export { ApiError, download, saveFile } from './request';
export { useMay, useMe } from './session';
export { useStored } from './stored';
export { hrefTo, useRouteId, useUrlState } from './url';
