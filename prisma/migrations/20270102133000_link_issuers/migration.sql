-- Links and passwords from before credentials name no issuer, but the audit log knows who made them. A credential
-- from then has its account's id.

-- A link was logged as it was made, 7 days before it expires.
UPDATE "Invite" link SET "issuerId" = (
  SELECT "actorId" FROM "AuditEvent"
  WHERE project IN (SELECT id FROM "Project") AND subject = 'member:' || link."userId"
    AND action IN ('member.added', 'member.invited')
  ORDER BY abs(extract(epoch FROM link."expiresAt" - at) - 7 * 86400) LIMIT 1
) WHERE "issuerId" IS NULL AND "userId" IS NOT NULL;

-- If only one admin ever added or invited a person, that admin issued their password.
UPDATE "Credential" held SET "issuerId" = issued.issuer FROM (
  SELECT subject, min("actorId") AS issuer FROM "AuditEvent"
  WHERE action IN ('member.added', 'member.invited') GROUP BY subject HAVING count(DISTINCT "actorId") = 1
) issued WHERE held."issuerId" = held.id AND issued.subject = 'member:' || held."userId";
