"""The demo shop: favourites, and a checkout that waits for the person."""
