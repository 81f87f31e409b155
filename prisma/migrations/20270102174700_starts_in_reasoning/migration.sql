-- AlterTable
ALTER TABLE "ModelSetting" ADD COLUMN     "startsInReasoning" BOOLEAN NOT NULL DEFAULT false;
