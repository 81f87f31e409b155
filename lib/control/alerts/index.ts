export { watchAlerts } from './check';
export * from './operations';
export { sendNotices } from './outbox';
export { tellReleases } from './release-events';
export { getHealthReport, sendWeeklyReports } from './report';
