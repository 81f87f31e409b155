// The types that `prisma/schema` names in brackets above a column.
declare global {
  namespace Column {
    type ActionPlan = import('@/lib/runtime/ports/actions').PlannedStep[];
    type ActionState = import('@/lib/serving/actions/action').ActionState;
    type CanaryCounts = import('@/lib/domain/release/blocks').Block;
    type CorpusKind = import('@/lib/domain/corpus/row').CorpusKind;
    type Events = Record<string, boolean>;
    type KeyLimits = import('@/lib/domain/access/key-limits').KeyLimits;
    type KeyScope = import('@/lib/serving/platform/keyring').KeyScope;
    type MailSettings = import('@/lib/domain/notifications/topics').Mail;
    type Measures = import('@/lib/domain/ratio/ratio').Measures;
    type Pins = import('@/lib/domain/release/changes').Pin[];
    type PlanChoice = import('@/lib/domain/release/plan').PlanChoice;
    type PluginOutline = import('@/lib/runtime/ports/plugins').PluginOutline;
    type Policy = import('@/lib/domain/release/policy').Policy;
    type ProviderKind = import('@/lib/adapters/providers/kinds').ProviderKind;
    type RatioBase = import('@/lib/domain/ratio-definitions/rules').RatioBase;
    type RatioSettings = import('@/lib/domain/ratio-definitions/definition').RatioSettings;
    type ReleaseState = import('@/lib/domain/release/state').ReleaseState;
    type ReleaseTerms = import('@/lib/domain/release/terms').Terms;
    type ReleaseVerdict = { do: import('@/lib/domain/release/decide').Decision['do'] | 'alarm'; explanation: Wording };
    type Role = import('@/lib/domain/access/permissions').Role;
    type SandboxReport = import('@/lib/domain/sandbox/report').SandboxReport;
    type Scores = Record<string, number>;
    type ServingReports = import('@/lib/serving/bundles/replicas').ServingReport[];
    type Shares = import('@/lib/domain/release/assignment').Share[];
    type SignerRole = import('@/lib/domain/release/policy').SignerRole;
    type Wording = import('@/lib/domain/wording').Wording;
  }
}

export {};
