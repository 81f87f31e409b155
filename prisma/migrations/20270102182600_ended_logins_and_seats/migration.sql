-- CreateTable
CREATE TABLE "EndedLogin" (
    "id" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "EndedLogin_pkey" PRIMARY KEY ("id")
);

-- A seat no longer waits for a holder who has left or lost the role.
UPDATE "Committee" c SET seats = coalesce((
  SELECT jsonb_object_agg(seat.key, seat.value) FROM jsonb_each_text(c.seats) seat
  JOIN "Member" m ON m.project = c.project AND m."userId" = seat.value
  WHERE m.roles && ARRAY['committee', 'legal']), '{}');
