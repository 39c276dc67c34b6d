"""A learner's record of lessons, and the plan that follows from it."""
