"""Each provider's wire format. Only the gateway calls them."""
