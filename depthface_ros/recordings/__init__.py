"""Reading bags and TUM folders as streams of Frames."""
