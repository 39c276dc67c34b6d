"""What each derived thing is made with: the models, the token counts and the adapters."""
