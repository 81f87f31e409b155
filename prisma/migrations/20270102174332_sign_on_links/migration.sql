-- AlterTable
ALTER TABLE "Credential" ADD COLUMN     "ssoSubject" TEXT;
