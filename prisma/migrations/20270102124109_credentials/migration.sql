-- AlterTable
ALTER TABLE "Invite" ADD COLUMN     "issuerId" TEXT;

-- AlterTable
ALTER TABLE "Member" ADD COLUMN     "credentialId" TEXT;

-- CreateTable
CREATE TABLE "Credential" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "passwordHash" TEXT,
    "issuerId" TEXT,

    CONSTRAINT "Credential_pkey" PRIMARY KEY ("id")
);

-- Each account keeps its password and its projects. Who issued it is unknown, except for the first admin, so it
-- counts as its own issuer. Links that name no issuer open nothing.
INSERT INTO "Credential" (id, "userId", "passwordHash", "issuerId")
SELECT id, id, "passwordHash", NULLIF(id, (SELECT id FROM "User" ORDER BY "createdAt" LIMIT 1)) FROM "User";
UPDATE "Member" SET "credentialId" = "userId";
ALTER TABLE "Member" ALTER COLUMN "credentialId" SET NOT NULL;
ALTER TABLE "User" DROP COLUMN "passwordHash";

-- CreateIndex
CREATE INDEX "Credential_userId_idx" ON "Credential"("userId");

-- AddForeignKey
ALTER TABLE "Credential" ADD CONSTRAINT "Credential_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_credentialId_fkey" FOREIGN KEY ("credentialId") REFERENCES "Credential"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
