import type { Routes } from '../call/call';

export const messagesRoutes: Routes = {};
