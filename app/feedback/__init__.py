"""Unhelpful answers that learners have chosen to show to the admins."""
