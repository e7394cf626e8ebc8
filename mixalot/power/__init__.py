"""What each test could have seen, measured on planted texts."""
