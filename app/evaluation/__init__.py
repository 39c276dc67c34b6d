"""Questions with known answers: reading them, making them, and marking replies to them."""
