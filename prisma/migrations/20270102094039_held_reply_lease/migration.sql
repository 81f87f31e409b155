-- AlterTable
ALTER TABLE "HeldReply" ADD COLUMN     "leaseUntil" TIMESTAMPTZ(3);
