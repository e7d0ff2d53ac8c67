package outbox

// A delivery awaits review if it is unknown or held, and its kind is reviewed.
// The conditions name the columns of deliveries, which tallies has too, without a table.

// undecidedSQL is Status.AwaitsReview. It is also the condition of the index delivery_counts_to_review.
const undecidedSQL = `status IN ('unknown', 'held')`

var (
	// AwaitsReviewSQL is the condition for the deliveries or tallies that wait for a person.
	AwaitsReviewSQL = `(` + undecidedSQL + ` AND ` + reviewedSQL + `)`
	// singleAwaitsReviewSQL is AwaitsReviewSQL for the deliveries of no broadcast, which no tally counts.
	singleAwaitsReviewSQL = `(broadcast_id IS NULL AND ` + undecidedSQL + ` AND ` + reviewedSingleSQL + `)`
)

// AwaitsReview reports whether a delivery of a reviewed kind waits for a person in this status.
func (s Status) AwaitsReview() bool { return s == Unknown || s == Held }
