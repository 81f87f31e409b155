-- AlterTable
ALTER TABLE "Replica" ADD COLUMN     "lostAt" TIMESTAMPTZ(3);
