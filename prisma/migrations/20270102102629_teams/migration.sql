-- CreateTable
CREATE TABLE "PromptOwner" (
    "project" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "PromptOwner_pkey" PRIMARY KEY ("project","prompt","userId")
);

-- AlterTable
ALTER TABLE "User" ADD COLUMN "ssoSubject" TEXT;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEvent" EXECUTE FUNCTION refuse_change();
