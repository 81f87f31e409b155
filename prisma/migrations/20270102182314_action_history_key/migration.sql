-- AlterTable
ALTER TABLE "Action" ADD COLUMN     "historyKey" TEXT;

-- CreateIndex
CREATE INDEX "Action_historyKey_idx" ON "Action"("historyKey");
