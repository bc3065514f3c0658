"""What drives effects' tries, and how the request that committed one hears of the first."""
