-- AlterTable
ALTER TABLE "Action" ADD COLUMN     "conversationId" BIGINT;

-- CreateIndex
CREATE INDEX "Action_conversationId_idx" ON "Action"("conversationId");
