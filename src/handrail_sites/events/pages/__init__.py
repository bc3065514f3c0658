"""What each route shows and offers, and how a call updates it in place."""
