"""Following people in metres, from a camera that moves."""
