"""What a learner means, which the decoder reads from their message and the conversation."""
