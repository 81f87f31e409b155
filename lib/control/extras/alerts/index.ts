export { sendNotices } from '@/lib/control/base/notifications/outbox';
export { watchAlerts } from './check';
export * from './operations';
export { tellReleases } from './release-events';
export { getHealthReport, sendWeeklyReports } from './report';
