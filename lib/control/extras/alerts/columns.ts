// The types that `prisma/schema/alerts.prisma` names.
declare global {
  namespace Column {
    type AlertLimit = import('@/lib/domain/alerts/observations').Limit;
    type AlertTuning = import('@/lib/domain/alerts/rules').RuleOverrides;
  }
}

export {};
