-- AlterTable
ALTER TABLE "Corpus" ADD COLUMN     "firstRevision" INTEGER NOT NULL DEFAULT 1;

-- CreateTable
CREATE TABLE "ImportedFile" (
    "project" TEXT NOT NULL,
    "corpus" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "stamp" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "importedAs" INTEGER NOT NULL,
    "columns" TEXT[],
    "pages" TEXT[],
    "importedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ImportedFile_pkey" PRIMARY KEY ("project","corpus","authorId","stamp","name")
);
