"""From camera messages to Frames. Live and recorded messages take the same way."""
