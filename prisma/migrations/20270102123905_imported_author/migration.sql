-- AlterTable
ALTER TABLE "CorpusRevision" ADD COLUMN     "importedAuthor" TEXT;

-- AlterTable
ALTER TABLE "PromptRevision" ADD COLUMN     "importedAuthor" TEXT;
