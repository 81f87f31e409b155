-- AlterTable
ALTER TABLE "Replica" ADD COLUMN     "backlog" INTEGER NOT NULL DEFAULT 0;
