"""The headline figures: what a learner waits for, against the same server reading afresh and llama.cpp."""
