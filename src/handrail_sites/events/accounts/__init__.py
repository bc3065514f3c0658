"""Who a person is: signing in by mail, and what the site keeps about them."""
