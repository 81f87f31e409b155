-- AlterTable
ALTER TABLE "ConversationEvent" ADD COLUMN     "output" TEXT,
ADD COLUMN     "previousId" TEXT,
ADD COLUMN     "response" TEXT,
ADD COLUMN     "responseId" TEXT;

-- CreateIndex
CREATE INDEX "ConversationEvent_responseId_idx" ON "ConversationEvent"("responseId");
