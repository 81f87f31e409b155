-- CreateIndex
CREATE INDEX "Feedback_project_user_idx" ON "Feedback"("project", "user");
