"""The rows counted again, as each convention would count them."""
