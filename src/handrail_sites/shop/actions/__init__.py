"""What a customer, or their agent, can do in the shop."""
