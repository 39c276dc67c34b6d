"""What a learner keeps and takes away: notes, a guide, a view of what is mastered, and exports."""
