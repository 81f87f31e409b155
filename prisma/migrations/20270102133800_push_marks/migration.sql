-- AlterTable
ALTER TABLE "CorpusRevision" ADD COLUMN     "mark" TEXT;

-- AlterTable
ALTER TABLE "PromptRevision" ADD COLUMN     "mark" TEXT;
