-- AlterTable
ALTER TABLE "RowOrigin" ADD COLUMN     "isHalfErased" BOOLEAN NOT NULL DEFAULT false;

UPDATE "RowOrigin" SET "isHalfErased" = true WHERE "erasedAt" IS NOT NULL;
