// The types that `prisma/schema/alerts.prisma` names.
declare global {
  namespace Column {
    type AlertLimit = import('@/lib/domain/alerts/watch').Limit;
    type AlertRuleName = import('@/lib/domain/alerts/rules').RuleName;
    type AlertTuning = import('@/lib/domain/alerts/rules').RuleOverrides;
  }
}

export {};
